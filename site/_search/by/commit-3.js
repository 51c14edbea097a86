pullbook.receive(["aba9a70b","eJyLjlYyNjUwN0w0MzZNNjNV0ok2jo3VAQqmJVlYpiYnGycmpgAFDWJjY7kA/9YLzw=="])

pullbook.receive(["aba9a70b","eF6LjlYyNjUwN0w0MzZNNjNV0ok2jo3VAQqmJVlYpiYnGycmpgAFDWJjY7kA/9YLzw=="])

pullbook.receive(["671c56e5","eJyLjlYyNjUwN0w0MzZNNjNV0ok2jo3VAQqmJVlYpiYnGycmpgAFDWJjY7kA/9YLzw=="])

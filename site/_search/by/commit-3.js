pullbook.receive(["671c56e5","eF6LjlYyNjUwN0w0MzZNNjNV0ok2jo3VAQqmJVlYpiYnGycmpgAFDWJjY7kA/9YLzw=="])

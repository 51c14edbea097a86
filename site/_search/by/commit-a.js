pullbook.receive(["a6bb4bf1","eJyLjlZKNE4zs0hMNDMyNk1V0ok2iI2N5QIATQcGMg=="])

pullbook.receive(["51beb35e","eJyLjlZKNE4zs0hMNDMyNk1V0ok2iI2N5QIATQcGMg=="])

pullbook.receive(["51beb35e","eF6LjlZKNE4zs0hMNDMyNk1V0ok2iI2N5QIATQcGMg=="])

pullbook.receive(["2298c6a9","eJyLjlYyMjcyU9IBUwrK8UqxOtFKQC6INtMxi43lYmFgZGbnhpAA4csHuw=="])

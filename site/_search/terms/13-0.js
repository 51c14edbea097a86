pullbook.receive(["2298c6a9","eF6LjlYyMjcyU9IBUwrK8UqxOtFKQC6INtMxi43lYmFgZGbnhpAA4csHuw=="])

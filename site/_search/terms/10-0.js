pullbook.receive(["ccad8515","eJyLjlaqzM1RitWJVgIR5rGxXCwMzAwmHAIAX2UFpw=="])

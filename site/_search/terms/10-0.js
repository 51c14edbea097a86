pullbook.receive(["ccad8515","eF6LjlaqzM1RitWJVgIR5rGxXCwMzAwmHAIAX2UFpw=="])

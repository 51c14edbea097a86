pullbook.receive(["232e072c","eF6LNtCBwlguABB0AmM="])

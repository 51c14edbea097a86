pullbook.receive(["faf9a402","eF5FyjEOwCAIAMC9z3B2sCgG3kIYQPD/T6hNh66XEynYcWVEZxyjVGmq9SBxGlqjOePH8E3EA3bwQfgwbfnt2cBfPFOvB+W2FyE="])

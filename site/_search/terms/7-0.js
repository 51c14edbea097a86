pullbook.receive(["a4b88efd","eJyLjlYqy89MUShILCpRitWJVgIRprGxXCwMzEysAI/dB5c="])

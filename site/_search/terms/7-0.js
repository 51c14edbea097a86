pullbook.receive(["a4b88efd","eF6LjlYqy89MUShILCpRitWJVgIRprGxXCwMzEysAI/dB5c="])

pullbook.receive(["d22872e7","eJyLjlYqSCzJUNKJNtAxhMDYWJ1opaLUxOSSzPy8YiwyOamJxakIcahoWWZqOVjQCCQUywUAgyAZKQ=="])

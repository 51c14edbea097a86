pullbook.receive(["5327556b","eJyLjlYqSCzJUNKJNtAxhMDYWJ1opaLUxOSSzPy8YiwyOamJxakIcahoWWZqOVjQCCQUywUAgyAZKQ=="])

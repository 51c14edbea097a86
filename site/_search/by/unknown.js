pullbook.receive(["5327556b","eF6LjlYqSCzJUNKJNtAxhMDYWJ1opaLUxOSSzPy8YiwyOamJxakIcahoWWZqOVjQCCQUywUAgyAZKQ=="])

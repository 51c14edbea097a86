pullbook.receive(["12f9ea44","eJyLjlZKLC7OTM9LTVXSiTaKjdWJVsrNzEktLsnPA4mYxMbGcgEA7wQMNA=="])

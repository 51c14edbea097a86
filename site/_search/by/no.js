pullbook.receive(["07331c8b","eJyLjlZKLC7OTM9LTVXSiTaKjdWJVsrNzEktLsnPA4mYxMbGcgEA7wQMNA=="])

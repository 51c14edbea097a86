pullbook.receive(["07331c8b","eF6LjlZKLC7OTM9LTVXSiTaKjdWJVsrNzEktLsnPA4mYxMbGcgEA7wQMNA=="])

pullbook.receive(["12f9ea44","eF6LjlZKLC7OTM9LTVXSiTaKjdWJVsrNzEktLsnPA4mYxMbGcgEA7wQMNA=="])

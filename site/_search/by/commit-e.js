pullbook.receive(["187ea8e2","eJyLjlZKNUo1M7EwNEwyTTVT0ok2iI3VAQqapSSZWBokGpiYpyIEU1MSjRJTLExMLKAqY7kAQVwRcA=="])

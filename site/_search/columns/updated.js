pullbook.receive(["20daebb6","eJwdyLERACAIBLDeWSwAX3hm8dx/DZEul6OxIG4JmcUwgPIZanQ0SWV6M2E7qu94VGILnA=="])

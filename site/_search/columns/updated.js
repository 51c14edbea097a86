pullbook.receive(["20daebb6","eF4dyLERACAIBLDeWSwAX3hm8dx/DZEul6OxIG4JmcUwgPIZanQ0SWV6M2E7qu94VGILnA=="])

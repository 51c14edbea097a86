pullbook.receive(["3960d54b","eJyLjlYyMDBKSUpLMzJPNE5S0ok2iI2N5QIATWQGVg=="])

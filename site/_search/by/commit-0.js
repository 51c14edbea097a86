pullbook.receive(["3a25e20e","eJyLjlYyMDBKSUpLMzJPNE5S0ok2iI2N5QIATWQGVg=="])

pullbook.receive(["3a25e20e","eF6LjlYyMDBKSUpLMzJPNE5S0ok2iI2N5QIATWQGVg=="])

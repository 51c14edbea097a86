pullbook.receive(["3960d54b","eF6LjlYyMDBKSUpLMzJPNE5S0ok2iI2N5QIATWQGVg=="])

pullbook.receive(["46efcea5","eJyLjlYqTsxLSU0tSNHNK1PSiTaIjY3lAgBXxwco"])

pullbook.receive(["24e6fce8","eJyLjlYqTsxLSU0tSNHNK1PSiTaIjY3lAgBXxwco"])

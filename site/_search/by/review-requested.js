pullbook.receive(["24e6fce8","eF6LjlYqTsxLSU0tSNHNK1PSiTaIjY3lAgBXxwco"])

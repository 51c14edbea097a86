pullbook.receive(["46efcea5","eF6LjlYqTsxLSU0tSNHNK1PSiTaIjY3lAgBXxwco"])

pullbook.receive(["a965082b","eJyLjlZKy8xJLVbSiTbQMYTA2NhYLgBWyQZa"])

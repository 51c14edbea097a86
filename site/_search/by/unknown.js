pullbook.receive(["a965082b","eF6LjlZKy8xJLVbSiTbQMYTA2NhYLgBWyQZa"])

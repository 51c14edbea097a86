pullbook.receive(["3a512f5f","xVJKOKUR	6T1e/UcnY"])

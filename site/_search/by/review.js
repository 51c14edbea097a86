pullbook.receive(["f239667f","xVJKOKUR	6T1e/UcnY"])

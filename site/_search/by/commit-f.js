pullbook.receive(["a330e2a0","xVJ3423ON1OK4OKUR	6eV/Xh"])

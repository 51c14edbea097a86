pullbook.receive(["a4b88efd","xV*KOLQ(H,*QU	V&11Ü,LL,]NGZ"])

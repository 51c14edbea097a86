pullbook.receive(["ccad8515","xV*LMQU	Vf11Ü,L&_e'n"])

pullbook.receive(["6a11e16e","xV*PU	V11Ü,LÜLL<N.C"])

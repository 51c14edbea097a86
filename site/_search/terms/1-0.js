pullbook.receive(["026a9eeb","xV*HILKKLKWRQ*(y%E`F~R*R,D	P&	bMu@PP(6EH01XÜ,,l,lL,Ü^~;NA LH"])

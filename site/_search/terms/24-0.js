pullbook.receive(["01fc6320","xVJJLN.H/*QR3Al¢T)E	yI FifNR,N4F *B! CCS 4f11Ü,lL,LLl, A(HDNLDId1DA!p¢y{|T¢	(CX4|uf"])

pullbook.receive(["f3d9b5ef","xEJ1@ @=Opv ^BDpO(	CWKn<2¢)j0F=('HoqcxQBz/fÜ~z:^9e6!J86'	L%(V"])

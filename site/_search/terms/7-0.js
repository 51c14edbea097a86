pullbook.receive([["void","0Ĉ"]])

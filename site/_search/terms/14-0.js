pullbook.receive([["379","0Ą"]])

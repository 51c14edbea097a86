pullbook.receive([["99566ad31922","0Ċ"]])

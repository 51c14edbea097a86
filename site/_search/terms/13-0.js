pullbook.receive([["2726","0Ċ"]])

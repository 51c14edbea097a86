pullbook.receive([["description","0Ċ"],["deselect","0ċ"],["device","0č"],["do","0Č"]])

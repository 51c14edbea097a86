pullbook.receive([["jobs","0Ċ"],["jost","0Ď"]])

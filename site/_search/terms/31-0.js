pullbook.receive([["image","0Ă"],["imex","0č"],["in","0Ċ"],["install","0ĂĊ"],["into","0Ă"],["is","0Ĉ"],["issue2726","0ċ"],["isvoid","0Ĉ"],["it","0č"]])

pullbook.receive([["release","0Ċ"],["reported","0Ċ"],["revert","0ċ"],["run","0Ăč"],["runner","0ĀĂč"],["runners","0ČĎ"],["rwgk","0ċ"]])

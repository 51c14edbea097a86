pullbook.receive([["main","0ĂąċĎ"],["matching","0Ċ"],["merge","0ĂČč"],["mistakenly","0ą"],["mlir","0ĉĊċ"]])

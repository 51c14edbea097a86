pullbook.receive([["of","0Ċ"],["on","0ĂČčĎ"],["only","0ĉċ"],["out","0Ċ"]])

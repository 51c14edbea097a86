pullbook.receive([["12","0ĆćĈ"],["1467","0ćĈ"]])

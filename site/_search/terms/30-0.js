pullbook.receive([["handle","0ČčĎ"]])

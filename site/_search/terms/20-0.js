pullbook.receive([["9","0ĆćĈ"]])

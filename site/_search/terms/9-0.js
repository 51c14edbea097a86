pullbook.receive([["x","0ĆĈ"]])

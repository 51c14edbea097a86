pullbook.receive([["a3f68aa6235e","0ā"]])

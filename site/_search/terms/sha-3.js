pullbook.receive([["35071a635c65","0Ċ"],["3fb89ecc3aad","0ā"]])

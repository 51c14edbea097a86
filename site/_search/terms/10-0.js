pullbook.receive([["yml","0Ă"]])

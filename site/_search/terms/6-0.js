pullbook.receive([["ubuntu","0Ă"],["update","0Ă"],["use","0ĉċ"]])

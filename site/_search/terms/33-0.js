pullbook.receive([["keep","0ċ"],["know","0č"]])

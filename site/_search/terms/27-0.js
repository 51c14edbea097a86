pullbook.receive([["each","0č"],["environment","0ċ"],["explanation","0Ċ"]])

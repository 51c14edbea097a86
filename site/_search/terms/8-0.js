pullbook.receive([["wangm","0Ĉ"],["we","0č"],["wheel","0ĉċ"],["where","0č"],["workflows","0Ă"]])

pullbook.receive([["s","0Ċ"],["skip","0Ă"],["skips","0ĉċ"],["so","0č"],["state","0č"],["string","0ą"],["suit","0Ċ"],["support","0ČĎ"],["supports","0č"],["system","0Ă"]])

pullbook.receive([["latest","0Ċ"],["leofang","0Ăą"],["linux","0ĀĂ"]])

pullbook.receive([["gated","0ċ"],["gh","0Ă"],["github","0Ă"],["gpu","0ĀĂČčĎ"]])

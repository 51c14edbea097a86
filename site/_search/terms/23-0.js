pullbook.receive([["aarch64","0ĀĂ"],["action","0Ă"],["add","0ĀĂĈ"],["ajost","0Ď"],["and","0ĂĊč"],["andy","0Ď"],["apt","0Ă"],["arm","0Ă"],["as","0ą"],["attribute","0č"]])

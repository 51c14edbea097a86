pullbook.receive([["closed",[4]],["merged",[0,1,1,1]]])

pullbook.receive([["12.9.x",[2]],["main",[0,1,2,1]]])

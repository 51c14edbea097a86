pullbook.receive([["files",[0,1,1,1,1]]])

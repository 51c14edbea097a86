pullbook.receive([["CI/CD",[0,1,2,1]],["P0",[0,1,1,1]],["P2",[4]],["bug",[1,2]],["cuda.bindings",[2]],["feature",[2]],["test",[4]]])

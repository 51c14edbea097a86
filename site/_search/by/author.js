pullbook.receive([["Andy-Jost",[4]],["isVoid",[2]],["leofang",[0,1]],["rwgk",[3]]])

pullbook.receive([["Andy-Jost",[4]],["leofang",[0,1]],["rwgk",[3]]])

pullbook.receive([["Andy-Jost",[4]],["copy-pr-bot",[0,1,1,1,1]],["github-actions",[1,2,1]],["isVoid",[2]],["leofang",[0,1]],["rwgk",[3]]])

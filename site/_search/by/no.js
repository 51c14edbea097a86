pullbook.receive([["assignee",[2]],["milestone",[4]]])

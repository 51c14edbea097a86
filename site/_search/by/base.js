pullbook.receive(["47217e72","xV24R3T+PR	6U	VJMLLrtutccc9-H	>o^"])

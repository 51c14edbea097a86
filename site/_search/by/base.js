pullbook.receive(["7e7c4114","xV24R3T+PR	6U	VJMLLrtutccc9-H	>o^"])

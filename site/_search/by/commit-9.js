pullbook.receive(["0714b058","xV24453KL16442RR	6eE&/n1"])

pullbook.receive(["52c39e4d","xV24453KL16442RR	6eE&/n1"])

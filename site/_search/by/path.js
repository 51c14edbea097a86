pullbook.receive(["eab63cae","xVRKO,I(MR/O/JNKI//VOOPM*MLIQMLKQ-I-.Q+LMQR	6eR).%5+a['"])

pullbook.receive(["dce185d5","xVRKO,I(MR/O/JNKI//VOOPM*MLIQMLKQ-I-.Q+LMQR	6eR).%5+a['"])

pullbook.receive(["20daebb6","xH1 0^Y,_xfqÜ.#1 n	E0rjt4Iez3a;*oxTb0:l"])

pullbook.receive(["4d0dc1bb","xV*OLKOURQ*O))9:LO/JNKI//VU	V@L$a*c*cD&11Ü,LLl,,R,LÜLLJ ,PA'o0ZF#P<E'f"])

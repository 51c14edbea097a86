pullbook.receive(["e4d009c5","xVJNM-PRQJNK/WU	V2A4il,33//#{Xo.h9: "])

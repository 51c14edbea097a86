pullbook.receive(["89f358b8","xVJNI/NMQR	6P1@XXh%ÜT¢tda0`QjbJ%RR<8bXXX.*dNa:=Ü"])

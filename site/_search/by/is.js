pullbook.receive(["0c7eda46","xVJNI/NMQR	6P1@XXh%ÜT¢tda0`QjbJ%RR<8bXXX.*dNa:=Ü"])

pullbook.receive(["187ea8e2","xVJ5J53104L2M5SR	6U%$X$'¢SSS,LL, *c9AÜp0gB	"])

pullbook.receive(["a83a8668","xVJ5J53104L2M5SR	6U%$X$'¢SSS,LL, *c9AÜp0gB	"])

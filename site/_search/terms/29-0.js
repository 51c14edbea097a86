pullbook.receive(["f29f9b25","xVJO,IMQRQJO%%I FA)R,DH¢ )!yl,33 /d0v,lL|,Ü,L,B_<UIPXS"])

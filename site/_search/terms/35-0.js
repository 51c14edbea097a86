pullbook.receive(["232504f9","xVJMLLSRR%Iyi fjQz*N,.ILNMK)qr2bu¢`j!T &:&:`¢6SY$&F@¢@HB	d2r0000s1213+3[2.0t0&K5|}a	"])

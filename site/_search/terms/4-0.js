pullbook.receive(["a3bdc14f","xV*VRQ*NN,R`n>(I,ISEyi Fif	*(H/BbuT$f*EjD+yQB/H))))Y11Ü,L,LB,L<LL*@)Afd)PJ1p23U@*eX*Y(AD8B?Fb¢M!"])

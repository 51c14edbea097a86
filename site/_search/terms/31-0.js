pullbook.receive(["eef861fc","xVJLMLOURR) *L$fdY%y *X! 1(L*.M52723Kr3S@%XQ@ALs!(LT-tL!P,6AH0s86L¢ ZH01	f(KSw%=nPUp(k@y}8G"])

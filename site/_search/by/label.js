pullbook.receive(["31c41285","xVJ*MWR	6T1U	VJNTONrt¢:1RD=$L<L<tb DeZjbIiQ*_`UfUV`03KRK X. Ü,Oi}¢1"])

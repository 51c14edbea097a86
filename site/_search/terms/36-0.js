pullbook.receive(["d508b185","xVJKLO(I)TRQJK/%9I	P:5D(S(H,K%%$ef)	J1:PBh(g!c!ch(c:&11Ü,LBLLl,,|, YYHgbLLÜ@!&Ak EnZf%o¢Qd?o>!"])

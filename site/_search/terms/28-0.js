pullbook.receive(["5ca904d2","xVJKL*JLVR22sJRA,$L<D¢/3Df)EjD+AP64V1B#cKXX.vF!fN (BDFB@L (-F@HJLHFA@LJLLFIKc``daPLOS$Po#2@sG"])

pullbook.receive(["3cbc7885","xVJ2HI61H347I5PR	6UZ$XXX%%!)f&&&)f)&9QX.Q4GQvÜ@"])

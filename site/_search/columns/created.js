pullbook.receive(["06f81b75","x6476643430P2MLL@L3S#((9Ü%PI,R¢~AAs"])

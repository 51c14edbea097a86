pullbook.receive(["ade7ed56","x6476101000P2MLL L3S#C30SBBPX(.cKpR	!D>	"])

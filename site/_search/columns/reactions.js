pullbook.receive(["232e072c","x6PBX.tcv"])

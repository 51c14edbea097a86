pullbook.receive(["5d67c629","eF6LjlZKNjFMSrS0NDBNS03OVdKJNoqNjeUCAFaZBtI="])

pullbook.receive(["5d67c629","eJyLjlZKNjFMSrS0NDBNS03OVdKJNoqNjeUCAFaZBtI="])

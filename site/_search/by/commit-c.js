pullbook.receive(["e2582fc3","eJyLjlZKNjFMSrS0NDBNS03OVdKJNoqNjeUCAFaZBtI="])

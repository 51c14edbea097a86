pullbook.receive(["e2582fc3","eF6LjlZKNjFMSrS0NDBNS03OVdKJNoqNjeUCAFaZBtI="])

pullbook.receive(["a330e2a0","eF6LjlZKMzQyM09OMU9LNE/LVdKJNoiNjeUCAFavBtg="])

pullbook.receive(["a330e2a0","eJyLjlZKMzQyM09OMU9LNE/LVdKJNoiNjeUCAFavBtg="])

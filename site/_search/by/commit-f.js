pullbook.receive(["63819c87","eJyLjlZKMzQyM09OMU9LNE/LVdKJNoiNjeUCAFavBtg="])

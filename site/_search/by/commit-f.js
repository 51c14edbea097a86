pullbook.receive(["63819c87","eF6LjlZKMzQyM09OMU9LNE/LVdKJNoiNjeUCAFavBtg="])

pullbook.receive(["7e7c4114","eJyLjlYyNNKz1KtQ0ok2io3ViVbKTczMA3IMdAx1jHQMY2NjuQCtSAk+"])

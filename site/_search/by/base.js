pullbook.receive(["e44c4a06","eF6LjlYyNNKz1KtQ0ok2io3ViVbKTczMA3IMdAx1jHQMY2NjuQCtSAk+"])

pullbook.receive(["a6bb4bf1","xVJ4N33HL4326MUR	6eM20"])

pullbook.receive(["51beb35e","xVJ4N33HL4326MUR	6eM20"])

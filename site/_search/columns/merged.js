pullbook.receive(["ade7ed56","eF6LNjQ3NjEwsTAwMNABMs3MTAwgTDMLUyNDMzDTwsLQ2AQormMQywUA8FIJoQ=="])

pullbook.receive(["ade7ed56","eJyLNjQ3NjEwsTAwMNABMs3MTAwgTDMLUyNDMzDTwsLQ2AQormMQywUA8FIJoQ=="])

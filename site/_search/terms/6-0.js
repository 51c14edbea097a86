pullbook.receive(["5f8db1fc","eJyLjlYqTSrNKylV0lEqLUhJLEkFMYpTlWJ1opVgYkAaxDfVMdOxiI3lYmFgZtABEfrcLAwMzOzMzHIA114PvQ=="])

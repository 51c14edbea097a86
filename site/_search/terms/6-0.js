pullbook.receive(["5f8db1fc","eF6LjlYqTSrNKylV0lEqLUhJLEkFMYpTlWJ1opVgYkAaxDfVMdOxiI3lYmFgZtABEfrcLAwMzOzMzHIA114PvQ=="])

pullbook.receive(["eab63cae","eF6LjlbSS88syShN0i/PL8pOy8kvL9ZPz9BNKs3MSdFNzEvRLUktLtGrzM1R0ok2iI2N5QIA0hIRqQ=="])

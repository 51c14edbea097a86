pullbook.receive(["26cd2e5c","xVJLK)TMJ/.QR	6	U	VJIMOKLKrtA¢EeiY@.qll,-6_Nv	9	"])

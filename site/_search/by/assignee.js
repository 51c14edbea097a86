pullbook.receive(["9abc7adc","xVJLK)TMJ/.QR	6	U	VJIMOKLKrtA¢EeiY@.qll,-6_Nv	9	"])

pullbook.receive(["0cc778a5","xVJLK)TMJ/.QR	6	U	VJ,.KOLr@ÜT|4D<t _@G,RTdGFFrL+Nvexk1"])

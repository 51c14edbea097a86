pullbook.receive(["7500da1e","xVJLK)TMJ/.QR	6	U	VJ,.KOLr@ÜT|4D<t _@G,RTdGFFrL+Nvexk1"])

pullbook.receive(["12f9ea44","xVJ,.NLOKMUR	6U	VJMLI-.IO	DFFro4{{"])

pullbook.receive(["07331c8b","xVJ,.NLOKMUR	6U	VJMLI-.IO	DFFro4{{"])

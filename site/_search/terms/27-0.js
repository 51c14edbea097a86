pullbook.receive(["f7f7a752","xVJMLNPRQJM+K,JOKMM+q*rsK2ssbu¢` qS3SXX.Fqff^ RxLJ:	b"])

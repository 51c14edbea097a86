pullbook.receive(["4f7bfff9","xV24RRQ2413RJqJ1:QJ@.::&11Ü,LLÜLL@&#3>	;YG Y"])

pullbook.receive(["2298c6a9","xV2272SRSJqJ1:QJ@.6S1eba`dfgaK;+T7"])

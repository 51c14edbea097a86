pullbook.receive(["a965082b","xVJKLI-VR	6P1@XXX.VIZN1="])

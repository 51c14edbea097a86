pullbook.receive(["0761f4c6","xVJKLI-VR	6P1@XXX.VIZN1="])

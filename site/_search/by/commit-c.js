pullbook.receive(["5d67c629","xVJ61LJ4440MKMNUR	6eVRh"])

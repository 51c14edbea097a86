pullbook.receive(["e2582fc3","xVJ61LJ4440MKMNUR	6eVRh"])

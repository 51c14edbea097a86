pullbook.receive(["63819c87","xVJ3423ON1OK4OKUR	6eV/Xh"])

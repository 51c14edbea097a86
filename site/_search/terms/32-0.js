pullbook.receive(["90784b3f","xVJJO*VRRE%J1:`>bjFFr100200030$0nHD|b"])

pullbook.receive(["aa9b4502","xV230IKNLNNJ14HUR	6U'%'$$M IF)f&)ii1ÜsIn.r/C"])

pullbook.receive(["8a93255e","xV230IKNLNNJ14HUR	6U'%'$$M IF)f&)ii1ÜsIn.r/C"])

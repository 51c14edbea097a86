pullbook.receive(["94be6227","xVJ.MIT-(,IHOS04R3P3PPS042Lt¢ccu jt2sR2sRu *t,A**sRAbFhbI)%	F@	XXX._¢FTc,`rÜ;Ü	"])

pullbook.receive(["2dee8bad","xV*JMIM,NUR2rJRS@L2T¢#4Bf%AE Vyz6R,L?Ü;Gpm f:&@h!ch$Lcc9X%A$330`PfdQba```gf``ddrXxYD@*X'p&>A>b¢A#"])

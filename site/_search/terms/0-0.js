pullbook.receive(["81655c5a","xVJOSRQJO9 *4D)V'Z	HfX@SCSXX.FfNf.F1f!fffe,cS.0`f"])

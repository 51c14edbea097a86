pullbook.receive(["16cabcfc","xV267TRJqJ1:QJ@6U1eba`ddAA?Uj"])

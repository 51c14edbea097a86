pullbook.receive(["b608bfcb","xV2TU	V11Ü,LÜLÜLLÜÜ.G4!"])

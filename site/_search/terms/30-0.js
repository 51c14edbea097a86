pullbook.receive(["4624b848","xVJHLKIIUU2A,C#XX.Fafmp.ea"])

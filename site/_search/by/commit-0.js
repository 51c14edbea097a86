pullbook.receive(["3a25e20e","xV200JIJK32O4NRR	6eMdV0"])

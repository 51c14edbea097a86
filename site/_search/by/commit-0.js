pullbook.receive(["3960d54b","xV200JIJK32O4NRR	6eMdV0"])

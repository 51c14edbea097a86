pullbook.receive(["46efcea5","xV*NLKIM-HQM+SR	6eWG(AYG"])

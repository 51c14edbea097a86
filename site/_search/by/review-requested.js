pullbook.receive(["24e6fce8","xV*NLKIM-HQM+SR	6eWG(AYG"])

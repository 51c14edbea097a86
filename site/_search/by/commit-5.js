pullbook.receive(["faf9a402","eJxFyjEOwCAIAMC9z3B2oAgG3kIcRPD/T6iJQ9fLmRVuvDKiKROVajBGPSiakydI7/Fj+BZRwh16EC/mXP56ArreOZ4P5bYXIQ=="])

pullbook.receive(["4624b848","eJyLjlbKSMxLyUlVitWBMkEsQ6PYWC4WBgYWDkYWYQFmFgEA7ZEI8A=="])

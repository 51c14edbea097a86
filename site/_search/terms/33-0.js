pullbook.receive(["e4d009c5","eJyLjlbKTk0tUNJRys7LL1eK1YlWArJBtJmOaWwsFwsDMzMvLwsDI4sMAPtYCO8="])

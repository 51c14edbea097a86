pullbook.receive(["e4d009c5","eF6LjlbKTk0tUNJRys7LL1eK1YlWArJBtJmOaWwsFwsDMzMvLwsDI4sMAPtYCO8="])

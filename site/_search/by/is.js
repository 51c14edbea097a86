pullbook.receive(["89f358b8","eJyLjlZKzskvTk1R0ok20DGEwNhYnWil3NSidGRhsGBRamJKJYbS0jy4YpPY2FguAP+qF+Q="])

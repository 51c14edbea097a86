pullbook.receive(["0c7eda46","eJyLjlZKzskvTk1R0ok20DGEwNhYnWil3NSidGRhsGBRamJKJYbS0jy4YpPY2FguAP+qF+Q="])

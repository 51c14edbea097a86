pullbook.receive(["89f358b8","eF6LjlZKzskvTk1R0ok20DGEwNhYnWil3NSidGRhsGBRamJKJYbS0jy4YpPY2FguAP+qF+Q="])

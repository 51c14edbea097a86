pullbook.receive(["f239667f","eJyLjlbKy89LVdKJNtQxjo2N5QIAL1UE4w=="])

pullbook.receive(["3a512f5f","eJyLjlbKy89LVdKJNtQxjo2N5QIAL1UE4w=="])

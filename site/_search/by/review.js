pullbook.receive(["3a512f5f","eF6LjlbKy89LVdKJNtQxjo2N5QIAL1UE4w=="])

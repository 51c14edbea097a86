pullbook.receive(["f239667f","eF6LjlbKy89LVdKJNtQxjo2N5QIAL1UE4w=="])

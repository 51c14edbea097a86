pullbook.receive(["90784b3f","eJyLjlbKyk8qVtIBUsUlSrE6YD6QC2Ka6pjGxnKxMDAyi7AwMLOwAQAkMAoX"])

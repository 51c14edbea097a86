pullbook.receive(["90784b3f","eF6LjlbKyk8qVtIBUsUlSrE6YD6QC2Ka6pjGxnKxMDAyi7AwMLOwAQAkMAoX"])

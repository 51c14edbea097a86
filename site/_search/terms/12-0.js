pullbook.receive(["4f7bfff9","eJyLjlYyNFLSUTI0MTOHUgrK8UqxOtFKQC4IAZmGhjoWOqaxsVwsDAxMnIxMXMxMQCYjEwczkxCYBgC+nQm7"])

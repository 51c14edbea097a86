pullbook.receive(["4f7bfff9","eF6LjlYyNFLSUTI0MTOHUgrK8UqxOtFKQC4IAZmGhjoWOqaxsVwsDAxMnIxMXMxMQCYjEwczkxCYBgC+nQm7"])

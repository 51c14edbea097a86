pullbook.receive(["16cabcfc","eJyLjlYyNrdU0gGRCsrxSrE60UpAHog21TGNjeViYWBkZAUTAMFBBz8="])

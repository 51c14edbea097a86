pullbook.receive(["16cabcfc","eF6LjlYyNrdU0gGRCsrxSrE60UpAHog21TGNjeViYWBkZAUTAMFBBz8="])

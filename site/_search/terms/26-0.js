pullbook.receive(["44a1d278","xVJI-N.J,(ILOSRqRsRK@L2LdT#_)V!(1R&:f:&:&11Ü,L,,LL|<@&3+CH+tD:O"])

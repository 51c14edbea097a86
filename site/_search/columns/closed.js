pullbook.receive(["20698c70","x6476101000P2MLL L3S#C30SBBPXDL44240*eP`uD~F"])

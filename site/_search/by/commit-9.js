pullbook.receive(["0714b058","eF6LjlaytDQ1M0tMMTa0NDJS0ok2jo2N5QIARSYFrw=="])

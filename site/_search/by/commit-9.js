pullbook.receive(["0714b058","eJyLjlaytDQ1M0tMMTa0NDJS0ok2jo2N5QIARSYFrw=="])

pullbook.receive(["52c39e4d","eF6LjlaytDQ1M0tMMTa0NDJS0ok2jo2N5QIARSYFrw=="])

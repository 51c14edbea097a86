"""Saves repositories from GitHub as dumps: the only code that uses the network.

`run` is the way in. `sync` and `single_items` choose the items, `items` gets them, and `saving` puts them
in a `folder`. Every query goes through `client`.
"""

"""A module for each command, named after it. `cli.py` registers them."""

"""A module for each kind of page: its record, and the function that fills it. `planning` registers them."""

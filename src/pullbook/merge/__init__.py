"""Several dumps of one item become one item."""

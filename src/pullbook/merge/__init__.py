"""Several dumps of one item become one item.

`identity` groups the parts, `items` merges them, `normalising` gives the result one shape, and `exclusions`
and `privacy` take out what must not be shown.
"""

"""What several kinds of page have in common.

`context` is what every page is planned from. The other modules give rows, lists and figures to show.
"""

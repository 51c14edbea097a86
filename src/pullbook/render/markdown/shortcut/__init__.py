"""Renders the plainest Markdown without the parser, and declines anything that could be more.

It escapes all that it copies, and writes HTML as the sanitiser would. Tests hold it equal to both.

The patterns are verbose, so a space in them is `[ ]`. They never go back over what they have read: `x*+`
repeats one character for good, and `(?>(?:xy)*)` a group. Do not shorten that to `(?:xy)*+`, which
Python 3.11.2 matches wrongly.
"""

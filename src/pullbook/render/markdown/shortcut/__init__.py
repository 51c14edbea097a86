"""Renders the plainest Markdown without the parser, and declines anything that could be more.

It escapes all that it copies, and writes HTML as the sanitiser would. Tests hold it equal to both.
"""

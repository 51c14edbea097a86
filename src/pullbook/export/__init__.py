"""Turns what `analyse` found into records, tables and texts.

The commands print these, and the site offers some of them as downloads, so both say the same.
"""

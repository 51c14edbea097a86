"""Reads and writes the small pieces of text that several stages need.

Titles, references, commit messages, versions, Markdown and wording are each handled in one module, so that no
two stages can disagree on them.
"""

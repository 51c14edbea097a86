"""The search index, which the scripts in static/search/ read.

`document` gives an item's plain text, `terms` its words and `inversion` their places. `qualifiers` has the
filters' tables, and `index` makes the files, which docs/architecture.md describes.
"""

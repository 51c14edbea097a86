"""Turns what the analysis found into the files of a site: pages, charts, the search index.

`pages/` plans each file as plain data, and a template or a function makes its bytes. Nothing here reads the
clock or the network, so the same inputs give the same site.
"""

"""The pages of the site, in a folder for each part of it.

A page is a record, a function that fills it, and a template. `planning` lists those functions, and `shared/`
has what several pages show.
"""

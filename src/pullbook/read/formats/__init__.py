"""A module or package for each format of dump. `registry` lists them all.

`api_values`, `review_threads` and `private_marks` hold what several formats share.
"""

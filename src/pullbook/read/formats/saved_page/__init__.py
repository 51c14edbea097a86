"""Pull request and issue pages, saved from a browser or with curl.

`reader` is the way in. `conversation` reads a page that the server drew, and `issue_page` one that a script
draws.
"""

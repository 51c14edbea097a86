"""The pages and files that a site has once, however many repositories it holds.

These are the home page, people, sources, search, redirects and the static files.
"""

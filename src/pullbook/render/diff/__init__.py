"""The diffs of the site: `cutting` settles what is kept of each, and `bundles` packs them into data scripts.

static/diff/view.js draws a diff on its pull request's page, when a reader asks for it.
"""

"""Release notes: of a milestone, of what a release or a branch contains, or of a period.

`scopes` is the way in. It gathers `changes`, and `composing` turns them into the `records` that are written
out, with the rules of `sections`, `reverts`, `credit` and `new_contributors`.
"""

"""What shipped: joins the pull requests of a repository to its git history.

`shipped` is the way in. `landing` finds where each pull request landed, `ownership` whose each commit is, and
`releases` which tags contain it.
"""

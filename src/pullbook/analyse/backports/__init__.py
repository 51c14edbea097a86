"""Which changes went to which release branch, and which are still owed.

`labels` reads what asks for a backport, and `branches` which branches count. `recognising`, `originals`
and `cherry_picks` find what a backport copies. `by_branch` lists the backports of each branch, and `status`
decides what is owed.
"""

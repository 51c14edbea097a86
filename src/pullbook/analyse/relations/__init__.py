"""How items refer to each other: what closes, reverts, supersedes or mentions what.

`wording` reads the claims of one pull request, and `index` checks them and makes relations of them.
`closing`, `chains` and `linked` answer questions from those.
"""

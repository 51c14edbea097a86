"""The pages that group a repository's items: milestones and labels.

`milestone` and `label` make the page of one group, and `indexes` the lists of them.
"""

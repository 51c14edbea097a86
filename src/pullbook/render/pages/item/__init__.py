"""The page of one pull request or issue.

`page` puts it together from the stored item and its `surroundings`. The timeline is drawn by
render/timeline/.
"""

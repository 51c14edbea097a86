"""What an item's page shows of its events: the timeline, and the lifecycle strip above it.

`steps` draws each event as `elements`, worded by `event_styles` and `captions`; `folding` arranges the steps.
`outline` lists the decisions of a long one.
"""

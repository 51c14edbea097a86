"""Link dumps: a page's title, meta tags and links, with all the prose between them lost.

`reader` is the way in. The text goes through `wrapping`, `text`, `tokens`, `rows`, `events` and `deduce`,
and `item` puts the results together.
"""

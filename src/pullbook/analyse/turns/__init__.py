"""Whose move it is, which is what the queue shows.

`acts` keeps what people did, with the help of `wording`, and `review_state` adds the acts up. `rules` decides
from that, the `labels` and the `maintainers`, and `queue` sorts the resulting turns.
"""

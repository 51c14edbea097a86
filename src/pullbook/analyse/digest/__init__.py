"""What happened in a repository, in a month or between any two days.

`daily_activity` makes the digest, `records` is its shape, and `periods` does the calendar. `personal` has
one person's news.
"""

"""Search without a browser, for the terminal and for coding agents. Start at `answer.py`.

`documents` gives an item's texts, and `index` keeps their words in SQLite's FTS5. `words` and `filters` find
items, `ranking` scores them, and `snippets` quotes them.
"""

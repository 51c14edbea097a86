"""URLs, Markdown, pages, charts and the search index. No clock and no network."""

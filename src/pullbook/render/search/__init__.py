"""The search index. static/search/ reads it; docs/architecture.md describes its files."""

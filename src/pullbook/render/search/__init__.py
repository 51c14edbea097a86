"""The search index. The scripts in static/ read it; docs/architecture.md describes its files."""

"""Durations, counts and trends. docs/reports.md defines them."""

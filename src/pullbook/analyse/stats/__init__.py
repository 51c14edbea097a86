"""Durations, counts and trends. docs/reports.md defines them.

`metrics` measures one item. The other modules describe many, where `completeness` finds that the dumps can
speak for them.
"""

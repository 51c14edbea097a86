"""Reads a clone with the `git` program's plumbing."""

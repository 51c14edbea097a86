"""Titles, references, versions and wording: each is read or written in one place."""

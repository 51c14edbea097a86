"""Turns a rendered comment back into Markdown that reads like its source and renders the same."""

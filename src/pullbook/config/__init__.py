"""What a user sets: pullbook.toml, its exclusions, and the layout of release notes."""

"""GraphQL replies, and `gh --json`, which prints the same fields with its connections made plain lists."""

"""From the paths that a user names to text or JSON, whatever the format of the dumps in them."""

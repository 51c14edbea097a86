"""Whose move it is. `standing` replays what people did, and `rules` decides."""

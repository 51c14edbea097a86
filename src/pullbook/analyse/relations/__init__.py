"""How items refer to each other: what closes, reverts, supersedes or mentions what."""

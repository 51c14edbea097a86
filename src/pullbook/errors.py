"""The failures that become a message instead of a traceback."""


class PullbookError(Exception):
    """Something the user can mend. The text names the cause and the remedy."""


class Unreadable(PullbookError):
    """One file cannot be read. The caller adds its name, warns and goes on."""

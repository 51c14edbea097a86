"""The failures that become a message instead of a traceback."""

import sys


class PullbookError(Exception):
    """Something the user can mend. The text names the cause and the remedy."""


class Unreadable(PullbookError):
    """One file cannot be read. The caller adds its name, warns and goes on."""


class TemporaryFolderFull(PullbookError):
    def __str__(self) -> str:
        variable = "TMP" if sys.platform == "win32" else "TMPDIR"
        return (
            "cannot write to the temporary folder: the disk is full or failing. "
            f"Free some space, or name another folder in the environment variable {variable}"
        )


def with_full_stop(error: Exception) -> str:
    return str(error).removesuffix(".") + "."

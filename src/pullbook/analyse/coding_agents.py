"""Says whose a pull request is: its author's, or that of the person who had a coding agent write it."""

import re
from collections.abc import Callable

from pullbook.analyse.summary import Summary

_CODING_AGENT = re.compile(
    r".*(?:copilot|claude|codex|cursor|devin|jules|openhands|codegen|agent|amazon-q|\bai\b)", re.IGNORECASE
)


def owner_of(pull: Summary, is_person: Callable[[str], bool]) -> str | None:
    """The assignee of another bot's pull request, such as a dependency bump, only has to review it."""
    author = pull.author or ""
    if pull.type != "pull" or is_person(author) or not _CODING_AGENT.match(author):
        return pull.author
    return next(filter(is_person, pull.assignees or ()), pull.author)

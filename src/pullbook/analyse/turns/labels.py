"""What an item's labels say about whose move it is."""

import re

# "status: blocked", "on-hold" or "do not merge", but not "unblocked" or "not blocked".
_BLOCKING = re.compile(
    r"(?<![a-z])(?<!\bnot[ _-])(?<!\bnon[ _-])(?<!\bun[ _-])(?<!no[ _-]longer[ _-])"
    r"(?:blocked|on[ _-]hold|do[ _-]not[ _-]merge)\b",
    re.IGNORECASE,
)
_FOR_THE_AUTHOR = re.compile(
    r"""
    (?<![a-z])
    (?: (?:needs?|requires?) [\W_]* (?:more[\W_])? (?:rebase|response|changes|work|info(?:rmation)?|author\w*)
      | (?:waiting|awaiting|pending) [\W_]* (?:(?:on|for)[\W_]+)? (?:author|op|reporter|response|changes)
      | changes [\W_]* requested | (?:merge[\W_])? conflicts? $ | wip $ | work[\W_]in[\W_]progress
    ) \b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NOT_YET_TRIAGED = re.compile(r"(?:needs?|awaiting|pending|to|un)[\W_]*triage|^triage$", re.IGNORECASE)


def blocks(label: str, configured: list[str] | None) -> bool:
    if configured is not None:
        return label.lower() in (name.lower() for name in configured)
    return bool(_BLOCKING.search(label))


def waits_on_author(label: str) -> bool:
    return bool(_FOR_THE_AUTHOR.search(label))


def asks_for_triage(label: str) -> bool:
    return bool(_NOT_YET_TRIAGED.search(label))

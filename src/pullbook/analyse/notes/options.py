"""From the options of `pullbook notes`, or the same arguments of a coding agent, to what the notes cover."""

from pullbook.analyse.notes.scopes import OfMilestone, OfPeriod, OfRelease, Scope


def scope_of(
    milestone: str | None,
    release: str | None,
    from_tag: str | None,
    since: str | None,
    until: str | None,
    base: str | None = None,
) -> Scope:
    """Options that do not go together are a ValueError, which names them as the command does."""
    if sum(map(bool, (milestone, release, since))) != 1:
        raise ValueError("give one of --milestone, --release and --since")
    if from_tag and not release:
        raise ValueError("--from goes with --release")
    if (until or base) and not since:
        raise ValueError(f"{'--until' if until else '--base'} goes with --since")
    if since and until and until < since:
        raise ValueError(f"--until {until} is before --since {since}")
    if since:
        return OfPeriod(since, until, base)
    return OfRelease(release, from_tag) if release else OfMilestone(milestone or "")

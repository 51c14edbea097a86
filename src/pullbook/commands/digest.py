"""The commands that answer from the dumps without making a site: notes and digest."""

from pullbook.analyse.digest.daily_activity import DailyActivity
from pullbook.analyse.digest.periods import period_between
from pullbook.analyse.notes.scopes import Scope, notes_for
from pullbook.config.release_notes import load_layout
from pullbook.console import Reporter
from pullbook.errors import PullbookError
from pullbook.export.digest_text import digests_as_markdown
from pullbook.export.notes_text import as_markdown
from pullbook.project.collect import Request
from pullbook.project.project import analyse
from pullbook.project.store import temporary_store


def notes(request: Request, scope: Scope, console: Reporter, jobs: int) -> str:
    """What they lack goes to the console, so that the text can be pasted as it is."""
    layout = load_layout(request.settings.release_notes)
    with temporary_store() as store:
        findings = analyse(request, store, console, jobs).findings
    found = notes_for(scope, findings, layout)
    for each in found:
        for shortfall in each.shortfalls:
            where = f"{each.repo}: " if len(found) > 1 else ""
            console.warn(f"{where}{shortfall.text} For the whole, run: {shortfall.command}")
    return "\n".join(map(as_markdown, found))


def digest(request: Request, since: str | None, until: str | None, console: Reporter, jobs: int) -> str:
    layout = load_layout(request.settings.release_notes)
    with temporary_store() as store:
        findings = analyse(request, store, console, jobs).findings
    catalogue = findings.catalogue
    if not catalogue.as_of:
        raise PullbookError("the dumps hold no dates. Make a digest from dumps that have them")
    period = period_between(since, until, catalogue.as_of)
    digests = [DailyActivity(repo, findings, layout).digest(period) for repo in catalogue.repos.values()]
    return digests_as_markdown(digests, period)

"""`pullbook digest`: prints what happened in a week, or between any two days."""

from collections.abc import Iterable
from difflib import get_close_matches

import click

from pullbook.analyse.digest.daily_activity import DailyActivity
from pullbook.analyse.digest.periods import period_between
from pullbook.analyse.digest.records import Focus
from pullbook.commands.options import day, reads_dumps
from pullbook.commands.printing import print_text
from pullbook.console import Console
from pullbook.errors import PullbookError
from pullbook.export.digest_text import digests_as_markdown
from pullbook.project.project import Project, Request


@click.command(short_help="Print what happened in the last week, or in any period.")
@reads_dumps
@click.option("--since", metavar="DATE", callback=day, help="The first UTC day. [default: 7 days in all]")
@click.option("--until", metavar="DATE", callback=day, help="The last day. [default: the end of the dumps]")
@click.option("--label", metavar="NAME", help="Only the items that have this label.")
@click.option("--person", metavar="LOGIN", help="Only the items that this person opened.")
def digest(
    request: Request, since: str | None, until: str | None, label: str | None, person: str | None
) -> None:
    """Print what happened in the last 7 days of the dumps, or in any others, as Markdown."""
    if since and until and until < since:
        raise click.UsageError(f"--until {until} is before --since {since}")
    print_text(request.run(Console(), lambda project: _digest(project, since, until, label, person)))


def _digest(
    project: Project, since: str | None, until: str | None, label: str | None, person: str | None
) -> str:
    layout, catalogue = project.layout, project.catalogue
    if not catalogue.as_of:
        raise PullbookError("the dumps hold no dates. Make a digest from dumps that have them")
    period = period_between(since, until, catalogue.as_of)
    labels = (name for repo in catalogue.repos.values() for name in repo.labels)
    logins = (each.login for each in catalogue.people.values())
    focus = Focus(_known("label", label, labels), _known("person", person and person.lstrip("@"), logins))
    digests = [
        DailyActivity(repo, project.findings, layout, focus, period.since).digest(period)
        for repo in catalogue.repos.values()
    ]
    return digests_as_markdown(digests, period)


def _known(option: str, wanted: str | None, names: Iterable[str]) -> str | None:
    """The name as the dumps spell it."""
    if wanted is None:
        return None
    spelled = {name.lower(): name for name in names}
    if wanted.lower() in spelled:
        return spelled[wanted.lower()]
    nearest = ", ".join(f'"{spelled[name]}"' for name in get_close_matches(wanted.lower(), spelled, 5, 0))
    remedy = f"The nearest: {nearest}" if nearest else f"Leave out --{option}"
    raise PullbookError(f'the dumps have no {option} "{wanted}". {remedy}')

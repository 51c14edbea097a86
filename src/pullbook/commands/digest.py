"""`pullbook digest`: prints what happened in a week, or between any two days."""

import click

from pullbook.analyse.digest.daily_activity import DailyActivity
from pullbook.analyse.digest.periods import period_between
from pullbook.commands.options import check_order, day, reads_dumps
from pullbook.commands.printing import print_text
from pullbook.console import Console
from pullbook.errors import PullbookError
from pullbook.export.digest_text import digests_as_markdown
from pullbook.project.project import Project, Request


@click.command(short_help="Print what happened in the last week, or in any period.")
@reads_dumps
@click.option("--since", metavar="DATE", callback=day, help="The first UTC day. [default: 7 days in all]")
@click.option("--until", metavar="DATE", callback=day, help="The last day. [default: the end of the dumps]")
def digest(request: Request, since: str | None, until: str | None) -> None:
    """Print what happened in the last 7 days of the dumps, or in any others, as Markdown."""
    check_order(since, until)
    print_text(request.run(Console(), lambda project: _digest(project, since, until)))


def _digest(project: Project, since: str | None, until: str | None) -> str:
    layout, catalogue = project.layout, project.catalogue
    if not catalogue.as_of:
        raise PullbookError("the dumps hold no dates. Make a digest from dumps that have them")
    period = period_between(since, until, catalogue.as_of)
    digests = [
        DailyActivity(repo, project.findings, layout).digest(period) for repo in catalogue.repos.values()
    ]
    return digests_as_markdown(digests, period)

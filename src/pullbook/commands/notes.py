"""`pullbook notes`: prints the release notes of a milestone, a release or a period."""

import click

from pullbook.analyse.notes.scopes import OfMilestone, OfPeriod, OfRelease, Scope, notes_for
from pullbook.commands.options import check_order, day, reads_dumps
from pullbook.commands.printing import print_text
from pullbook.console import Console
from pullbook.export.notes_text import as_markdown
from pullbook.project.project import Project, Request


@click.command(short_help="Print release notes.")
@reads_dumps
@click.option(
    "--milestone", metavar="TITLE_OR_NUMBER", help="Its pull requests, and the fixes of its issues."
)
@click.option("--release", metavar="TAG_OR_BRANCH", help="What it has shipped, or has yet to. Needs --git.")
@click.option("--from", "from_tag", metavar="TAG", help="Start after this release. [default: the previous]")
@click.option("--since", metavar="DATE", callback=day, help="What landed on or after this UTC day.")
@click.option("--until", metavar="DATE", callback=day, help="The last day that counts.")
@click.option("--base", metavar="BRANCH", help="Where it landed. [default: the default branch]")
def notes(
    request: Request,
    milestone: str | None,
    release: str | None,
    from_tag: str | None,
    since: str | None,
    until: str | None,
    base: str | None,
) -> None:
    """Print the release notes of a milestone, a release or a period, as Markdown."""

    scopes: list[Scope] = []
    if milestone:
        scopes.append(OfMilestone(milestone))
    if release:
        scopes.append(OfRelease(release, from_tag))
    if since:
        scopes.append(OfPeriod(since, until, base))
    if len(scopes) != 1:
        raise click.UsageError("give one of --milestone, --release and --since")
    if from_tag and not release:
        raise click.UsageError("--from goes with --release")
    if (until or base) and not since:
        raise click.UsageError("--until and --base go with --since")
    check_order(since, until)
    if release and not request.settings.git:
        raise click.UsageError("--release needs a clone: give --git CLONE. Without one, use --since")
    print_text(request.run(Console(), lambda project: _notes(project, scopes[0])))


def _notes(project: Project, scope: Scope) -> str:
    """What they lack goes to the console, so that the text can be pasted as it is."""
    layout = project.layout
    found = notes_for(scope, project.findings, layout)
    for each in found:
        for shortfall in each.shortfalls:
            where = f"{each.repo}: " if len(found) > 1 else ""
            project.console.warn(f"{where}{shortfall.text} For the whole, run: {shortfall.command}")
    return "\n".join(map(as_markdown, found))

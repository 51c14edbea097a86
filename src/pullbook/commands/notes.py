"""`pullbook notes`: prints the release notes of a milestone, a release or a period."""

from pathlib import Path

import click

from pullbook.analyse.notes.options import scope_of
from pullbook.analyse.notes.records import Notes
from pullbook.analyse.notes.scopes import OfPeriod, Scope, notes_for
from pullbook.commands.options import day, reads_dumps
from pullbook.commands.printing import print_text, write
from pullbook.console import Console
from pullbook.errors import PullbookError
from pullbook.export.notes_data import NotesTemplate, as_json
from pullbook.export.notes_text import as_markdown
from pullbook.project.project import Project, Request
from pullbook.read.files.decoding import read_text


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
@click.option("--title", metavar="TEXT", help="Name a release that is not tagged yet.")
@click.option("--json", "as_data", is_flag=True, help="Print the data, as one line for each repository.")
@click.option("--template", metavar="FILE", help="Render that data with this Jinja template.")
@click.option("--check", "changelog", metavar="CHANGELOG", help="Print what it omits or cites wrongly.")
def notes(
    request: Request,
    milestone: str | None,
    release: str | None,
    from_tag: str | None,
    since: str | None,
    until: str | None,
    base: str | None,
    title: str | None,
    as_data: bool,
    template: str | None,
    changelog: str | None,
) -> None:
    """Print the release notes of a milestone, a release or a period, or check a changelog against them."""
    try:
        scope = scope_of(milestone, release, from_tag, since, until, base)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    if release and not request.settings.git:
        raise click.UsageError("--release needs a clone: give --git CLONE. Without one, use --since")
    if sum([as_data, template is not None, changelog is not None]) > 1:
        raise click.UsageError("give only one of --json, --template and --check")
    if title is not None and not title.strip():
        raise click.UsageError("--title is empty. Give a name such as v2.1.0")

    if changelog is not None:
        _check(request, scope, title, changelog)
        return
    render = as_markdown if template is None else NotesTemplate(template).render
    found = request.run(Console(), lambda project: _notes(project, scope))
    if title:
        for each in found:
            each.title = f"{each.repo}: {title}" if len(found) > 1 else title
    if as_data:
        write(map(as_json, found), output=None)
    else:
        print_text("\n".join(map(render, found)))


def _check(request: Request, scope: Scope, title: str | None, path: str) -> None:
    from pullbook.analyse.notes.changelog_check import check_changelog  # its patterns take time to compile

    text = read_text(Path(path), only_unicode=False)  # only its numbers and versions count

    def problems(project: Project) -> list[str]:
        if isinstance(scope, OfPeriod) and len(project.catalogue.repos) > 1:
            raise PullbookError("a changelog is one repository's, and the dumps have several. Give --repo")
        found = check_changelog(path, text, _notes(project, scope)[0], title, scope, project.findings)
        return [f"{path}:{each.line}: {each.text}\n" for each in found]

    if lines := request.run(Console(), problems):
        print_text("".join(lines))
        raise click.exceptions.Exit(1)


def _notes(project: Project, scope: Scope) -> list[Notes]:
    """What they lack goes to the console, so that the text can be pasted as it is."""
    layout = project.layout
    found = notes_for(scope, project.findings, layout)
    for each in found:
        for shortfall in each.shortfalls:
            where = f"{each.repo}: " if len(found) > 1 else ""
            project.console.warn(f"{where}{shortfall.text} For the whole, run: {shortfall.command}")
    return found

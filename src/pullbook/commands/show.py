"""`pullbook show`: prints one item, for reading in a terminal or as Markdown, JSON or a patch."""

from contextlib import suppress

import click

from pullbook.analyse.summary import Summary
from pullbook.commands.options import item_name, reads_dumps
from pullbook.commands.printing import is_terminal, write
from pullbook.console import Console
from pullbook.errors import PullbookError
from pullbook.export.records import Exported, json_lines
from pullbook.merge.gaps import CLONE, FETCH, with_arguments
from pullbook.model.item_names import ItemName
from pullbook.project.diffs import find_spans, repeats_excluded
from pullbook.project.project import Project, Request
from pullbook.read.git.clone import GitFailed
from pullbook.read.git.patches import with_all_content
from pullbook.render.transcript import transcript


@click.command(short_help="Print one pull request or issue.")
@click.argument("item", callback=item_name)
@reads_dumps
@click.option("--diff", is_flag=True, help="Print its patch, for `git apply`.")
@click.option("--json", "as_data", is_flag=True, help="Print the export's record of it.")
def show(request: Request, item: ItemName | int, diff: bool, as_data: bool) -> None:
    """Print a pull request or issue with its whole conversation. A pipe or a file gets Markdown.

    ITEM is OWNER/REPO#N, a URL, or a number if the dumps have one repository.
    """
    if diff and as_data:
        raise click.UsageError("give --diff or --json, not both")
    if diff:
        _print_patch(request.run(Console(), lambda project: _patch(project, item)))
        return
    exported = request.run(Console(), lambda project: _exported(project, item))
    if as_data:
        write(json_lines([exported.record]), output=None)
    elif is_terminal():
        from pullbook.render.terminal import for_terminal  # rich is slow to import

        write([for_terminal(exported)], output=None)
    else:
        write([transcript(exported)], output=None)


def _exported(project: Project, item: ItemName | int) -> Exported:
    return next(project.exported(project.find(item)))


def _patch(project: Project, item: ItemName | int) -> bytes:
    key = project.find(item)
    patch = project.patch(key)
    if not patch:
        raise PullbookError(f"{key[0]}#{key[1]} {_why_no_patch(project, project.catalogue.items[key])}")
    return patch


def _why_no_patch(project: Project, item: Summary) -> str:
    if item.type != "pull":
        return "is an issue, so it has no diff. Leave out --diff"
    clone = project.clones.get(item.repo)
    spans = find_spans(clone, project.store, item.number) if clone else None
    if repeats_excluded(item, project.collection.rules.exclude) or (spans and item.number in spans.withheld):
        return "holds, copies or undoes a change that the settings leave out, so its diff is left out too"
    remedy = with_arguments(CLONE, item.host, [item.key])
    if not clone or not spans:
        return f"needs a clone for its diff: {remedy}"
    if span := spans.by_number.get(item.number):
        with suppress(GitFailed):
            if with_all_content(clone.clone, [span]):
                return "changes no file"
        return f"changes files whose content the clone lacks. For a whole clone, {remedy}"
    if item.state != "merged" and not item.head_sha:
        fetch = with_arguments(FETCH, item.host, [item.key])
        return f"has no diff, as the dumps do not name its last commit: {fetch}"
    return (
        "has no diff, as the commits that the dumps name cannot be found in the clone. "
        f"For a new clone with those of all pull requests, {remedy}"
    )


def _print_patch(patch: bytes) -> None:
    if is_terminal():
        from pullbook.render.terminal import patch_for_terminal

        patch = patch_for_terminal(patch)
    write([patch], output=None)

"""`pullbook why`: from a file or its lines to the pull requests behind them."""

from collections import defaultdict
from concurrent.futures import Future, ThreadPoolExecutor

import click

from pullbook.analyse.findings import Findings
from pullbook.analyse.shipping.blame import Kind, Origin, origin_of
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Key
from pullbook.commands.options import reads_dumps
from pullbook.commands.printing import print_text
from pullbook.console import Console
from pullbook.errors import PullbookError
from pullbook.export import why_text
from pullbook.model.items import Event
from pullbook.project.file_lines import Line, Located, lines_of, locate
from pullbook.project.project import Project, Request
from pullbook.read.git.blame import Blamed, blame, file_history
from pullbook.read.git.clone import GitFailed, readable_name


@click.command()
@click.argument("target", metavar="FILE[:LINE[-LINE]]")
@reads_dumps
def why(request: Request, target: str) -> None:
    """Print the pull requests behind a file, or some of its lines.

    --git defaults to the clone around FILE.
    """
    try:
        print_text(_answer(target, request))
    except GitFailed as error:
        raise PullbookError(
            f"git cannot read the history of {target} ({error}). "
            "Clone it again, without `--filter` or `--depth`"
        ) from None


def _answer(target: str, request: Request) -> str:
    located = locate(target, request.settings.git)
    request.settings.git = [located.setting]
    if not located.lines:
        return request.run(Console(), lambda project: _about_file(located, project))
    lines = lines_of(located, located.lines)
    committed = [line.committed_as for line in lines if line.committed_as]
    with ThreadPoolExecutor(1) as meanwhile:  # git takes as long as opening the project from its cache
        blamed = meanwhile.submit(blame, located.clone, located.tip, located.path, committed)
        return request.run(Console(), lambda project: _about_lines(located, lines, blamed, project))


def _about_file(located: Located, project: Project) -> str:
    shipped = _shipped(located, project)
    history = file_history(located.clone, located.tip, located.path)
    return why_text.about_file(
        history.names, _newest_first(history.commits, shipped, project.findings), shipped
    )


def _about_lines(located: Located, lines: list[Line], blamed: Future[Blamed], project: Project) -> str:
    shipped = _shipped(located, project)
    commits, paths = blamed.result()
    parts = [
        why_text.Explained(origin, texts, _threads((shipped.repo.name, origin.number), paths, project))
        for origin, texts in _by_origin(lines, commits, shipped, project.findings).items()
    ]
    return why_text.about_lines(readable_name(located.path), parts, shipped)


def _shipped(located: Located, project: Project) -> Shipped:
    if not project.clones:
        raise PullbookError(
            f"{located.clone.path} is no usable clone of a repository that is kept. "
            "Follow the warning above, or check --repo and the settings"
        )
    (shipped,) = project.findings.shipped.values()
    return shipped


def _newest_first(commits: set[str], shipped: Shipped, findings: Findings) -> list[Origin]:
    position = shipped.graph.position

    def arrival(origin: Origin) -> tuple[int, int]:
        landing = shipped.landings.get(origin.number)
        return position.get(landing.commit.sha if landing else origin.sha, len(position)), origin.number

    origins = {origin_of(sha, shipped, findings) for sha in commits}
    # A pull request and its cherry-picks make one row.
    once_each = {each._replace(kind=Kind.PULL) if each.kind is Kind.PICKED else each for each in origins}
    return sorted(once_each, key=arrival, reverse=True)


def _by_origin(
    lines: list[Line], commits: dict[int, str], shipped: Shipped, findings: Findings
) -> dict[Origin, dict[int, str]]:
    texts: dict[Origin, dict[int, str]] = defaultdict(dict)
    for line in lines:
        sha = commits[line.committed_as] if line.committed_as else None
        origin = origin_of(sha, shipped, findings) if sha else Origin(Kind.UNCOMMITTED)
        texts[origin][line.number] = line.text
    return texts


def _threads(key: Key, paths: set[str], project: Project) -> list[Event]:
    timeline = project.item(key).timeline if key in project.catalogue.items else []
    return [event for event in timeline if event.kind == "review_thread" and event.path in paths]

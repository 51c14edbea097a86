"""The `why` command: from a file or its lines to the pull requests behind them."""

from collections import defaultdict

from pullbook.analyse.findings import Findings
from pullbook.analyse.shipping.blame import Kind, Origin, origin_of
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.console import Reporter
from pullbook.errors import PullbookError
from pullbook.export import why_text
from pullbook.merge.collection import Collection
from pullbook.model.items import Event
from pullbook.project.collect import Request, whole_item
from pullbook.project.file_lines import Line, lines_of, locate
from pullbook.project.project import analyse
from pullbook.project.store import Store, temporary_store
from pullbook.read.git.blame import blame, file_history
from pullbook.read.git.clone import GitFailed


def why(target: str, request: Request, console: Reporter, jobs: int) -> str:
    try:
        return _why(target, request, console, jobs)
    except GitFailed as error:
        raise PullbookError(
            f"git cannot read the history of {target} ({error}). "
            "Clone it again, without `--filter` or `--depth`"
        ) from None


def _why(target: str, request: Request, console: Reporter, jobs: int) -> str:
    located = locate(target, request.settings.git)
    lines = lines_of(located, located.lines) if located.lines else None
    request.settings.git = [located.setting]
    with temporary_store() as store:
        collection, findings, _ = analyse(request, store, console, jobs)
        if not findings.shipped:
            raise PullbookError(
                f"{located.clone.path} is no usable clone of a repository that is kept. "
                "Follow the warning above, or check --repo and the settings"
            )
        (shipped,) = findings.shipped.values()
        history = file_history(located.clone, located.tip, located.path)
        if lines is None:
            return why_text.about_file(
                history.names, _newest_first(history.commits, shipped, findings), shipped
            )

        committed = [line.committed_as for line in lines if line.committed_as]
        commits = blame(located.clone, located.tip, located.path, committed)
        parts = [
            why_text.Explained(origin, texts, _threads(origin, history.names, shipped, collection, store))
            for origin, texts in _by_origin(lines, commits, shipped, findings).items()
        ]
    return why_text.about_lines(history.names[0], parts, shipped)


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


def _threads(
    origin: Origin, paths: list[str], shipped: Shipped, collection: Collection, store: Store
) -> list[Event]:
    for entry in collection.entries:
        if (entry.repo, entry.number) == (shipped.repo.name, origin.number):
            item = whole_item(entry, collection, store)
            return [event for event in item.timeline if event.kind == "review_thread" and event.path in paths]
    return []

"""The home page, and the pages that look across repositories."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from pullbook.analyse import figures
from pullbook.analyse.figures import Counts, Figure, count_states
from pullbook.analyse.groups import Repo, newest_first
from pullbook.analyse.summary import Summary
from pullbook.model.items import GITHUB
from pullbook.model.record import Record
from pullbook.render import urls
from pullbook.render.outputs import Site, SiteFile
from pullbook.render.pages.context import Context, Group, label_line, largest, milestone_line
from pullbook.render.pages.lists import item_list, paged
from pullbook.render.pages.repository import most_pressing
from pullbook.render.safe_html import mark_safe
from pullbook.render.templating import from_template

_MOST_REPOS = 60
_MOST_LABELS = 24
_MOST_RECENT = 10
_MOST_MILESTONES = 8

_Members = list[tuple[Repo, Group, list[Summary]]]


class RepoLine(Record):
    name: str
    pulls: Counts
    issues: Counts
    to_merge: Figure
    first_review: Figure
    active_at: str | None


def files(context: Context) -> Iterator[SiteFile]:
    catalogue = context.catalogue
    repos = sorted(catalogue.repos.values(), key=lambda repo: -len(repo.items))
    lines = [_repo_line(repo) for repo in repos]
    by_name: dict[str, dict[str, _Members]] = {"milestones": defaultdict(list), "labels": defaultdict(list)}
    for repo in repos:
        for group in repo.milestones:
            if group.items:
                by_name["milestones"][group.title].append((repo, milestone_line(repo, group), group.items))
        for name, label in repo.labels.items():
            by_name["labels"][name].append((repo, label_line(repo, label.facts, label.items), label.items))
    joined = {
        of: [_joined(of, members, len(repos) > 1) for members in each.values()]
        for of, each in by_name.items()
    }
    if len(repos) > 1:
        yield from paged(urls.REPOSITORIES, "repositories.html", lines)
        for of, path in (("milestones", urls.ALL_MILESTONES), ("labels", urls.ALL_LABELS)):
            everything = largest(joined[of], len(joined[of]))
            yield from paged(path, f"{of}.html", everything, 100, repo=None, rest=None, as_of=catalogue.as_of)
            for name, members in by_name[of].items():
                yield from _joined_page(context, of, name, members) if len(members) > 1 else ()
    pulls = [item for item in catalogue.newest_first if item.type == "pull"]
    milestones = joined["milestones"]
    busiest = sorted(
        milestones, key=lambda each: (each.counts.finished - each.counts.total, -each.counts.total)
    )
    values = {
        "as_of": catalogue.as_of,
        "pulls": count_states(pulls),
        "issues": count_states([item for item in catalogue.newest_first if item.type == "issue"]),
        "activity": figures.activity(pulls),
        "repos": lines[:_MOST_REPOS],
        "repo_count": len(repos),
        "repo": context.nav(repos[0]) if len(repos) == 1 else None,
        "milestones": most_pressing(milestones) if len(repos) == 1 else busiest[:_MOST_MILESTONES],
        "labels": largest(joined["labels"], _MOST_LABELS),
        "recent": [context.row(item) for item in islice(pulls or catalogue.newest_first, _MOST_RECENT)],
    }
    yield SiteFile(urls.HOME, home_page, (context.settings.introduction, repos[0].name, values))


def home_page(site: Site, path: str, data: tuple[str | None, str, dict[str, object]], stored: bytes) -> bytes:
    introduction, repo, values = data
    html = None
    if introduction:
        from pullbook.render.markdown import Texts

        html = mark_safe(
            Texts(GITHUB, repo, site.base_url or f"https://{GITHUB}/{repo}/").markdown(introduction)
        )
    return from_template(site, path, ("home.html", values | {"introduction": html}), stored)


def _repo_line(repo: Repo) -> RepoLine:
    return RepoLine(
        repo.name,
        count_states(repo.pulls),
        count_states(repo.issues),
        figures.figure("to_merge", repo.pulls, repo.as_of),
        figures.figure("first_review", repo.pulls, repo.as_of),
        max((item.active_at or "" for item in repo.items), default=None),
    )


def _joined(of: str, members: _Members, name_the_repo: bool) -> Group:
    repo, first, _ = members[0]
    if len(members) == 1:
        note = repo.name if name_the_repo else first.note
        return Group(first.name, first.path, first.counts, first.colour, note, first.milestone)
    counts = count_states([item for _, _, items in members for item in items])
    return Group(
        first.name, urls.joined(of, first.name), counts, first.colour, f"{len(members)} repositories"
    )


def _joined_page(context: Context, of: str, name: str, members: _Members) -> Iterator[SiteFile]:
    items = newest_first(item for _, _, each in members for item in each)
    parts = [Group(repo.name, line.path, line.counts, milestone=line.milestone) for repo, line, _ in members]
    overview = {"parts": largest(parts, _MOST_REPOS), "part_count": len(parts)}
    return item_list(context, urls.joined(of, name), items, name, None, of, "joined.html", **overview)

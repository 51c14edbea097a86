"""A page for each person: what they wrote, what they reviewed, and what waits on them."""

from collections.abc import Iterator

from pullbook.analyse.figures import count_states
from pullbook.analyse.groups import Person
from pullbook.render import urls
from pullbook.render.outputs import SiteFile
from pullbook.render.pages.context import Context, Wait
from pullbook.render.pages.lists import item_list, paged

_MOST_WAITING = 50
_MOST_REVIEWED = 5
_AUTHORS_TURN = ("changes_requested", "draft")


def files(context: Context) -> Iterator[SiteFile]:
    lines = []
    for lower, person in context.catalogue.people.items():
        path, is_bot = urls.person(person.login), lower in context.catalogue.bots
        waiting = _waiting_on(context, person)
        lines.append(
            (
                person.login,
                path,
                is_bot,
                len(person.authored),
                len(person.reviewed),
                sum(n for _, n, _ in waiting),
            )
        )
        yield from item_list(
            context,
            path,
            person.authored,
            person.login,
            None,
            "people",
            "person.html",
            is_bot=is_bot,
            pulls=count_states([item for item in person.authored if item.type == "pull"]),
            waiting=waiting,
            reviewed=[context.row(item) for item in person.reviewed[:_MOST_REVIEWED]],
            reviewed_count=len(person.reviewed),
        )
        if len(person.reviewed) > _MOST_REVIEWED:
            heading = f"Reviewed by {person.login}"
            yield from item_list(
                context, urls.sibling(path, "reviewed"), person.reviewed, heading, None, "people"
            )
    yield from paged(urls.PEOPLE, "people.html", sorted(lines, key=lambda line: -line[3] - line[4]))


def _waiting_on(context: Context, person: Person) -> list[tuple[str, int, list[Wait]]]:
    own = [item for item in person.authored if item.review_state and item.review_state[0] in _AUTHORS_TURN]
    repos = context.catalogue.repos
    sections = []
    for heading, items in (
        ("Asked to review", person.asked),
        ("Theirs to finish", own),
        ("Assigned", person.assigned),
    ):
        waiting = sorted(
            (context.triage.waiting(i, repos[i.repo].as_of) for i in items), key=lambda w: -(w.seconds or 0)
        )
        if waiting:
            only_repo = next(iter(repos.values())) if len(repos) == 1 else None
            sections.append((heading, len(waiting), context.waits(waiting[:_MOST_WAITING], only_repo)))
    return sections

"""The dumps that the queries of search_cases.json are asked of, in the terminal and on the page."""

import json
from pathlib import Path

from clones import Repository
from dumps import at, comment, commit, inline, issue, merged, pull, rest_pull, review, user, write

CASES = json.loads(Path(__file__).with_suffix(".json").read_text())


def write_project():
    """Gives the arguments that name it. Item 7 is only a row of a list, and so lacks its conversation."""
    clone = Repository()
    released = clone.commit(files={"src/gear.c": "teeth"})
    clone.tag("v1.0")
    unreleased = clone.commit(files={"docs/gear.md": "Teeth"})
    write(
        Path("dumps"),
        merged(
            1,
            released,
            review("ben", at(2)),
            commit("abc1234"),
            title="Mend the gear",
            labels=["bug"],
            milestone={"number": 1, "title": "First one"},
        ),
        merged(2, unreleased, author="ben", labels=["good first issue"], created_at=at(2), merged_at=at(3)),
        pull(
            3,
            review("cy", at(4), "CHANGES_REQUESTED", "The gear slips, @dee."),
            comments=[inline("cy", at(4), path="src/axle.c")],
            base="1.x",
            created_at=at(3),
            requested_reviewers=[user("dee")],
        ),
        pull(4, author="helper[bot]", draft=True, created_at=at(4), closed_at=at(5), assignees=[user("ben")]),
        issue(
            5,
            comment("ben", at(6), "Write `@cy` there."),
            body="A gear is loose.",
            labels=["bug"],
            created_at=at(5),
            type={"name": "Task"},
            reactions={"total_count": 3, "+1": 2, "heart": 1},
        ),
        issue(6, repo="other/tool", author="cy", created_at=at(6), type=None, reactions={"total_count": 0}),
        [rest_pull(7, author="dee", created_at=at(7))],
    )
    return ["dumps", "--git", "clone"]


def check(matching):
    """A query with `sort:` must give its items in that order."""
    found = {query: matching(query) if "sort:" in query else sorted(matching(query)) for query in CASES}
    wrong = {query: items for query, items in found.items() if items != CASES[query]}
    assert not wrong, wrong

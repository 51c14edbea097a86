"""Set PULLBOOK_WHOLE_CORPUS=1 to serve every item instead of a sample; with -s, the quota is printed."""

import os

from fetch.fake_corpus import serve_backup

import pullbook

NAME = "bitcoin-core/secp256k1"
FACTS = ("type", "title", "state", "author", "created_at", "merged_at", "closed_at", "labels", "milestone")


def sample(folder, step):
    paths = sorted(folder.glob("*.json"), key=lambda path: int(path.stem))
    return paths if os.environ.get("PULLBOOK_WHOLE_CORPUS") else paths[::step]


def words(event):
    return event["anchor"], event["actor"], event["at"], event.get("body") or "", event.get("verdict")


def essence(record):
    def of_kind(*kinds):
        return [event for event in record["timeline"] if event["kind"] in kinds]

    changes = of_kind(
        "labeled", "unlabeled", "milestoned", "renamed", "merged", "reopened", "head_ref_force_pushed"
    )
    return {
        **{key: record[key] for key in FACTS},
        "body": record["body"] or "",
        "comments": [words(event) for event in of_kind("commented", "reviewed")],
        "threads": sorted(
            [words(each) for each in thread["comments"]] for thread in of_kind("review_thread")
        ),
        "commits": [event["sha"] for event in of_kind("committed")],
        "events": [(event["kind"], event["anchor"], event["actor"], event["at"]) for event in changes],
    }


def test_real_items_come_through_unchanged_within_half_the_quota(github, fetch, secp256k1):
    pulls, issues = sample(secp256k1 / "pulls", 6), sample(secp256k1 / "issues", 25)
    serve_backup(github, NAME, pulls + issues)
    spent = []

    def note(request=None):
        spent.append((github.spent, len(github.requests)))

    github.fail("Listing", note, when=lambda request: " issues(" in request.query)
    for _ in range(2):
        fetch(names=[NAME])
        note()
    print(f"Points and requests after {len(pulls)} pulls, {len(issues)} issues and a second run: {spent}")
    assert spent[0][0] / len(pulls) * 1_000 <= github.quota / 2
    fetched = {record["number"]: essence(record) for record in pullbook.load(["dumps"])}
    direct = {record["number"]: essence(record) for record in pullbook.load(pulls + issues)}
    assert len(fetched) == len(direct) == len(pulls + issues)
    for number, expected in direct.items():
        assert fetched[number] == expected, number

"""GitHub's query language, against plain computations on the raw dumps."""

import json
import random
import re
from datetime import datetime
from pathlib import Path

from browsers import ChromiumTab
from clones import Repository
from dumps import at, build, comment, event, issue, merged, pull, review, user
from searching import ask, matching, numbers

import pullbook

PEOPLE = ["ana", "ben", "cy", "dee"]


class Raw:
    """One dump of github-metadata-backup."""

    def __init__(self, dump):
        self.is_pull = dump["type"] == "pull"
        self.record = dump[dump["type"]]
        self.events = dump["events"]
        self.inline = dump.get("comments", [])
        self.number = self.record["number"]
        self.author = login(self.record)
        self.labels = {label["name"].lower() for label in self.record["labels"]}
        self.assignees = {each["login"] for each in self.record["assignees"] or ()}
        self.spoken = [
            e
            for e in self.events
            if e["event"] == "commented" or (e["event"] == "reviewed" and e.get("body"))
        ]
        self.spoken += self.inline
        self.reviews = [e for e in self.events if e["event"] == "reviewed" and login(e) != self.author]

    def __getitem__(self, key):
        return self.record.get(key)

    def mentions(self, name):
        texts = [self["body"], *(each.get("body") for each in self.spoken)]
        return any(re.search(rf"(?:^|\s)@{name}\b", text or "") for text in texts)

    def verdicts(self):
        last = {
            login(each): each["state"].upper()
            for each in self.reviews
            if each["state"].upper() != "COMMENTED"
        }
        return set(last.values())

    def is_within(self, key, first, last):
        moments = [datetime.fromisoformat(each) for each in (first, self[key] or "1970-01-01T00:00Z", last)]
        return moments == sorted(moments)


def login(record):
    return (record.get("user") or {}).get("login")


def expectations(first, second, label, start, end):
    """For two people, a label and two times."""
    return {
        "is:unmerged": lambda item: item.is_pull and not item["merged_at"],
        "is:draft": lambda item: item["draft"],
        "draft:true is:closed": lambda item: item["draft"] and item["state"] == "closed",
        "draft:false": lambda item: item.is_pull and not item["draft"],
        f"author:{first} author:{second}": lambda item: item.author in (first, second),
        f"author:{first} AND author:{second}": lambda item: False,
        f"-author:{first} -author:{second}": lambda item: item.author not in (first, second),
        f"author:{first} is:issue OR label:{label}": lambda item: (
            (item.author == first and not item.is_pull) or label in item.labels
        ),
        f"(type:issue OR is:merged) AND NOT (label:{label} OR author:{second})": lambda item: (
            (not item.is_pull or item["merged_at"]) and not (label in item.labels or item.author == second)
        ),
        "-(is:open is:pr)": lambda item: not (item["state"] == "open" and item.is_pull),
        "label:*": lambda item: item.labels,
        "assignee:*": lambda item: item.assignees,
        "-has:milestone": lambda item: not item["milestone"],
        "head:c": lambda item: item.is_pull and item["head"]["ref"].lower().startswith("c"),
        "comments:2..4": lambda item: 2 <= len(item.spoken) <= 4,
        "comments:0": lambda item: not item.spoken,
        f"review-requested:{first}": lambda item: user_in(first, item["requested_reviewers"]),
        "review:approved": lambda item: item.verdicts() - {"DISMISSED"} == {"APPROVED"},
        "review:changes_requested": lambda item: "CHANGES_REQUESTED" in item.verdicts(),
        "review:none": lambda item: (
            item.is_pull and not item.reviews and all(login(each) == item.author for each in item.inline)
        ),
        **{
            f"{name}:{start}..{end}": lambda item, name=name: item.is_within(f"{name}_at", start, end)
            for name in ("created", "updated", "merged", "closed")
        },
    }


def user_in(name, users):
    return any(each["login"] == name for each in users or ())


def check(tab, items, table):
    for query, passes in table.items():
        assert sorted(matching(tab, query)) == sorted(item.number for item in items if passes(item)), query


def random_dump(chance, number):
    def time():
        return at(chance.randint(3, 6), f"{chance.randint(0, 23):02}:30:00")

    def some(values):
        return chance.sample(values, chance.randint(0, 2))

    def text():
        return " ".join(some(["otter", "walrus", "@cy", "`@dee`"])) or "Fine."

    events = [comment(name, at(2), text()) for name in some(PEOPLE)]
    events.append(event("referenced", "ana", at(25), commit_id="ab" * 20))  # which is no update
    reactions = {"+1": chance.randint(0, 9), "heart": chance.randint(0, 2)}
    fields = {
        "title": text(),
        "body": text(),
        "repo": chance.choice(["acme/widget", "acme/gadget", "other/thing"]),
        "author": chance.choice(PEOPLE),
        "labels": some(["bug", "docs", "P0"]),
        "assignees": [user(name) for name in some(PEOPLE)],
        "milestone": chance.choice([None, {"number": 1, "title": "1.0"}]),
        "created_at": chance.choice([at(1), at(2, "00:00:00")]),
        "updated_at": time(),
        "closed_at": chance.choice([None, time()]),
        "reactions": reactions | {"total_count": sum(reactions.values())},
    }
    if chance.random() < 0.3:
        return issue(number, *events, type=chance.choice([None, {"name": "Bug"}, {"name": "Task"}]), **fields)
    for day, name in enumerate([*some(PEOPLE), *some(PEOPLE)], 3):
        events.append(review(name, at(day), chance.choice(["APPROVED", "CHANGES_REQUESTED", "COMMENTED"])))
    merged_at = chance.choice([None, fields["closed_at"]])
    return pull(
        number,
        *events,
        merged_at=merged_at,
        draft=not merged_at and chance.random() < 0.4,
        head={"ref": chance.choice(["cog", "Clutch", "fix-cog"]), "label": "ana:x"},
        requested_reviewers=[user(name) for name in some(PEOPLE)],
        **fields,
    )


def test_each_qualifier_gives_the_set_that_the_raw_dumps_give(open_tab):
    chance = random.Random(3)
    dumps = [random_dump(chance, number) for number in range(1, 141)]  # more than one chunk
    items = [Raw(dump) for dump in dumps]
    tab = open_tab(f"{build(*dumps).as_uri()}/", "search.html")

    def in_comments(item, word):
        return any(word in each["body"] for each in item.spoken)

    def has(item, word):
        return word in item["title"] + item["body"] or in_comments(item, word)

    table = expectations("ana", "ben", "bug", "2025-03-02T01:00:00+02:00", "2025-03-05T07:30:00-05:00") | {
        "repo:acme/widget repo:thing": lambda item: "gadget" not in item["html_url"],
        "org:acme": lambda item: "/acme/" in item["html_url"],
        "type:bug": lambda item: item["type"] == {"name": "Bug"},
        "type:*": lambda item: item["type"],
        "mentions:cy": lambda item: item.mentions("cy"),
        "mentions:dee": lambda item: False,  # only in code
        "involves:cy": lambda item: (
            "cy" in (item.author, *item.assignees, *map(login, item.spoken)) or item.mentions("cy")
        ),
        "reactions:>8": lambda item: item["reactions"]["total_count"] > 8,
        "updated:>2025-03-05T12": lambda item: item["updated_at"] >= "2025-03-05T13",
        "otter in:title": lambda item: "otter" in item["title"],
        "otter in:body,comments": lambda item: "otter" in item["body"] or in_comments(item, "otter"),
        "NOT otter in:body": lambda item: "otter" not in item["body"],
        "otter OR walrus": lambda item: has(item, "otter") or has(item, "walrus"),
        "(otter AND NOT walrus)": lambda item: has(item, "otter") and not has(item, "walrus"),
    }
    check(tab, items, table)

    by_number = {item.number: item for item in items}
    for query, key in {
        "sort:merged-asc": lambda item: item["merged_at"] or "last",
        "sort:updated-asc": lambda item: item["updated_at"],
        "sort:reactions": lambda item: -item["reactions"]["total_count"],
        "sort:reactions-+1-desc": lambda item: -item["reactions"]["+1"],
    }.items():
        assert [key(by_number[number]) for number in matching(tab, query)] == sorted(map(key, items)), query

    waiting = {
        record["number"]: record["waiting"] for record in pullbook.load(["dumps"]) if record["waiting"]
    }
    for value in ("author", "reviewers", "ben"):
        expected = [number for number, turn in waiting.items() if value in (turn["on"], *turn["who"])]
        assert expected and sorted(matching(tab, f"waiting:{value}")) == sorted(expected)


def test_on_secp256k1_too(visit, secp256k1, secp256k1_site):
    items = [Raw(json.loads(file.read_bytes())) for file in Path(secp256k1).glob("*s/*.json")]
    tab = ChromiumTab(visit(f"{secp256k1_site.as_uri()}/", "search.html"))
    check(
        tab,
        items,
        expectations("sipa", "gmaxwell", "bug", "2020-07-21T18:00:00+02:00", "2023-04-11T07:30:00Z"),
    )


def test_release_finds_what_a_tag_brought_and_a_result_has_the_date_asked_about(open_tab):
    clone = Repository()
    landed = [merged(1, clone.commit())]
    clone.git("tag", "v1.0")
    landed.append(merged(2, clone.commit()))
    tab = open_tab(
        f"{build(*landed, pull(3, updated_at=at(17)), flags=['--git', 'clone']).as_uri()}/", "search.html"
    )
    assert numbers(tab, "release:V1.0") == numbers(tab, "release:*") == [1]
    assert numbers(tab, "no:release is:merged") == [2]
    assert ask(tab, "updated:2025-03-17 OR label:bug").reading == "Read as: updated:2025-03-17 OR label:bug."
    tab.until_text("#results p", "#3 by ana · updated 17 Mar 2025")

"""Writes a seeded, invented repository of any size, in github-metadata-backup's format.

python benchmarks/generate.py FOLDER ITEMS
"""

import json
import random
import sys
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path

REPO = "example/large"
SYLLABLES = [onset + vowel for onset in "bcdfghklmnprstvz" for vowel in "aeiou"]
START = datetime(2012, 1, 1, tzinfo=UTC)
SPAN = timedelta(days=14 * 365)


class Invention:
    def __init__(self, items, seed, milestones=60):
        self.items = items
        self.milestones = milestones
        self.random = random.Random(seed)
        self.ids = iter(range(10**6, 10**12))
        self.words = [
            "".join(self.random.choices(SYLLABLES, k=self.random.randint(1, 4))) for _ in range(50_000)
        ]
        self.people = [f"user-{number}" for number in range(max(10, items // 25))]
        self.labels = [
            "bug",
            "feature",
            "docs",
            "P0",
            "P1",
            "backport 2.x",
            *(f"area: {w}" for w in self.words[:60]),
        ]
        # Words, people and labels are all used as unevenly as real ones are.
        self.zipf = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def pick(self, options, count=1):
        return self.random.choices(options, cum_weights=self.zipf[: len(options)], k=count)

    def sentence(self, length):
        return " ".join(self.random.choices(self.words, cum_weights=self.zipf, k=length)).capitalize()

    def text(self, number):
        blocks = [self.sentence(self.random.randint(5, 45)) + "." for _ in range(self.random.randint(1, 3))]
        extras = (
            f"See #{self.random.randint(1, number)} and `{self.sentence(2).replace(' ', '_')}`.",
            f"> {self.sentence(12)}",
            f"1. **{self.sentence(3)}**\n2. {self.sentence(6)}",
            f"```python\nvalue = call({self.random.randint(0, 999)})  # {self.sentence(4)}\n```",
        )
        return "\r\n\r\n".join(blocks + [extra for extra in extras if self.random.random() < 0.12])

    def entry(self, at, **fields):
        user = {"login": self.pick(self.people)[0], "type": "User"}
        stamp = at.strftime("%Y-%m-%dT%H:%M:%SZ")
        return {"id": next(self.ids), "user": user, "actor": user, "created_at": stamp, **fields}

    def item(self, number):
        kind = "issue" if self.random.random() < 0.25 else "pull"
        at = START + SPAN * number / self.items
        url = f"https://github.com/{REPO}/{'pull' if kind == 'pull' else 'issues'}/{number}"
        record = self.entry(at, number=number, html_url=url, title=self.sentence(7), body=self.text(number))
        record["labels"] = [
            {"name": name, "color": "3b82c4"} for name in dict.fromkeys(self.pick(self.labels, 2))
        ]
        release = 1 + self.milestones * number // (self.items + 1)
        record["milestone"] = {"number": release, "title": f"v{release}.0", "state": "open"}
        events = [self.entry(at, event="labeled", label=label) for label in record["labels"]]
        comments = []
        for _ in range(min(300, int(self.random.expovariate(1 / 5)))):
            at += timedelta(hours=self.random.expovariate(1 / 30))
            if kind == "issue" or self.random.random() < 0.6:
                events.append(self.entry(at, event="commented", body=self.text(number)))
                continue
            review = self.entry(at, event="reviewed", state=self.random.choice(["APPROVED", "COMMENTED"]))
            events.append(review | {"submitted_at": review["created_at"]})
            place = {"path": f"src/{self.pick(self.words[:2000])[0]}.py", "diff_hunk": f"+{self.sentence(8)}"}
            comments.append(
                self.entry(at, body=self.text(number), pull_request_review_id=review["id"], **place)
            )
        is_open = self.random.random() < 0.08
        record |= {"state": "open" if is_open else "closed", "updated_at": self.entry(at)["created_at"]}
        if not is_open:
            record["closed_at"] = record["updated_at"]
        if kind == "pull":
            record |= {"base": {"ref": "main"}, "head": {"ref": f"change-{number}"}}
            author = {"name": "A committer", "date": record["created_at"]}
            commit = {"event": "committed", "sha": self.random.randbytes(20).hex(), "author": author}
            events.insert(0, commit | {"message": self.sentence(8)})
            if not is_open and self.random.random() < 0.8:
                record |= {
                    "merged_at": record["closed_at"],
                    "merge_commit_sha": self.random.randbytes(20).hex(),
                }
        return {"type": kind, kind: record, "events": events, "comments": comments}


def generate(folder, items, seed=1, milestones=60):
    invention = Invention(items, seed, milestones)
    for kind in ("pulls", "issues"):
        Path(folder, kind).mkdir(parents=True, exist_ok=True)
    for number in range(1, items + 1):
        item = invention.item(number)
        Path(folder, f"{item['type']}s", f"{number}.json").write_text(json.dumps(item))


if __name__ == "__main__":
    generate(sys.argv[1], int(sys.argv[2]))

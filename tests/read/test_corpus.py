from collections import Counter

from dumps import kinds, run
from sites import broken_links

import pullbook


def tally(records):
    pulls = [record for record in records if record["type"] == "pull"]
    events = [event for record in records for event in record["timeline"]]
    counts = dict(Counter(record["state"] for record in pulls))
    counts |= {"repos": len({record["repo"] for record in pulls}), "issues": len(records) - len(pulls)}
    counts |= {"comments": sum(event["kind"] == "commented" for event in events)}
    return counts | {"review comments": sum(len(event.get("comments", ())) for event in events)}


def test_counts_secp256k1(secp256k1_records):
    assert tally(secp256k1_records) == {
        "merged": 944,
        "closed": 290,
        "open": 65,
        "draft": 11,
        "repos": 1,
        "issues": 517,
        "comments": 9464,
        "review comments": 6687,
    }
    assert sum(kinds(record).count("review_thread") for record in secp256k1_records) == 3027


def test_counts_toktok(corpus):
    assert tally(list(pullbook.load([corpus / "toktok.tar.xz"]))) == {
        "merged": 5274,
        "closed": 1741,
        "open": 42,
        "draft": 39,
        "repos": 49,
        "issues": 868,
        "comments": 12957,
        "review comments": 2089,
    }


def test_the_rest_of_the_corpus_builds_or_says_why_not(corpus):
    result = run(
        "build", *(corpus / name for name in ("gh-cli", "rest", "graphql", "migration-archive", "pages"))
    )
    warnings = [line for line in result.stderr.splitlines() if line.startswith("warning:")]
    causes = ("error message from gh", "--assume-repo", "own record is in none of the dumps", "is private")
    assert result.exit_code == 0
    assert [line for line in warnings if not any(cause in line for cause in causes)] == []
    assert broken_links("site") == []

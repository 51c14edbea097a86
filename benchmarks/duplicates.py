"""How often the title of a duplicate issue finds the original, in pullbook's search and in SQLite's FTS5."""

import argparse
import re
import shutil
import sqlite3
from pathlib import Path

from playwright.sync_api import sync_playwright

import pullbook

FIRST = 10
STRICT = r"\A\s*Duplicate of #(\d+)"
LOOSE = r"\b(?:dup(?:licate|e)? of|same as|superseded by|in favou?r of) #(\d+)"

# Types into the real page, and asks for more once, as the duplicate itself takes a row.
RESULTS = """async query => {
  const [input, results, more] = ["q", "results", "more"].map(id => document.getElementById(id));
  const done = async () => {
    while (results.hasAttribute("aria-busy")) await new Promise(resolve => setTimeout(resolve));
  };
  input.value = query;
  input.dispatchEvent(new Event("input"));
  await done();
  if (!more.hidden) more.click();
  await done();
  return [...results.children].map(row => row.querySelector("a").href);
}"""


def comments(record):
    events = [each for event in record["timeline"] for each in (event, *event.get("comments", ()))]
    return [event["body"] for event in events if event.get("body")]


def pairs_in(records, is_loose):
    """From each duplicate to its original."""
    pattern = re.compile(LOOSE if is_loose else STRICT, re.IGNORECASE)
    pairs = {}
    for (repo, number), record in records.items():
        named = [int(found[1]) for text in comments(record) if (found := pattern.search(text))]
        originals = [(repo, other) for other in named if other != number and (repo, other) in records]
        if originals and words_of(record) and (is_loose or record["type"] == "issue"):
            pairs[repo, number] = originals[0]
    return pairs


def words_of(record):
    return re.findall(r"[^\W_]+", (record["title"] or "").lower())


def by_fts5(records, duplicates):
    """BM25 over Porter stems, for any of the words."""
    keys = list(records)
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE items USING fts5(title, body, comments, tokenize = 'porter unicode61')")
    for row, record in enumerate(records.values()):
        texts = (record["title"], record["body"], "\n".join(comments(record)))
        db.execute("INSERT INTO items (rowid, title, body, comments) VALUES (?, ?, ?, ?)", (row, *texts))
    for duplicate in duplicates:
        query = " OR ".join(f'"{word}"' for word in words_of(records[duplicate]))
        rows = db.execute("SELECT rowid FROM items(?) ORDER BY rank LIMIT ?", (query, FIRST + 1))
        yield [keys[row] for (row,) in rows]


def by_pullbook(site, queries):
    with sync_playwright() as playwright:
        rules = "--host-resolver-rules=MAP * ~NOTFOUND"
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[rules]).new_page()
        for query in queries:
            page.goto((site / "search.html").as_uri())  # a page may write to the history only so often
            found = (
                re.search(r"([^/]+/[^/]+)/\w+/(\d+)\.html$", url) for url in page.evaluate(RESULTS, query)
            )
            yield [(each[1], int(each[2])) for each in found]


def report(name, pairs, rankings):
    hits = 0
    for ranking, (duplicate, original) in zip(rankings, pairs.items(), strict=True):
        hits += original in [key for key in ranking if key != duplicate][:FIRST]
    print(f"{name}: {hits} of {len(pairs)} in the first {FIRST} ({hits / len(pairs):.1%})", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", type=Path)
    parser.add_argument("site", type=Path, help="built from those dumps")
    parser.add_argument("--loose", action="store_true", help="also pull requests, and other wordings")
    arguments = parser.parse_args()
    site = arguments.site.resolve()
    records = {(record["repo"], record["number"]): record for record in pullbook.load([arguments.dumps])}
    pairs = pairs_in(records, arguments.loose)
    if not pairs:
        parser.error("no comment in these dumps names an original. Try --loose")
    report("FTS5", pairs, by_fts5(records, pairs))
    report("pullbook", pairs, by_pullbook(site, [" ".join(words_of(records[key])) for key in pairs]))
    similar = [f"similar:{repo}#{number}" for repo, number in pairs]
    report("pullbook's link to similar items", pairs, by_pullbook(site, similar))


if __name__ == "__main__":
    main()

import json

import msgspec
from expectations import assert_matches
from selectolax.lexbor import LexborHTMLParser

from pullbook.read.formats.saved_page.reader import read


def as_record(item):
    return msgspec.structs.asdict(item) | {
        "timeline": msgspec.to_builtins(item.timeline),
        "labels": [label.name for label in item.labels],
        "reviewers": item.reviewers + item.requested,
    }


def test_real_pull_request_pages_give_the_expected_results(corpus):
    files = [file for file in (corpus / "pages").glob("*.html") if file.with_suffix(".txt").exists()]
    assert len(files) >= 10
    for file in files:
        reading = read(file.read_text(encoding="utf-8"))
        expected = json.loads((corpus.parent / "expected" / f"{file.stem}.json").read_text(encoding="utf-8"))
        assert_matches(as_record(reading.items[0]), expected, links_only=False)
        assert reading.warnings == []


def test_a_real_issue_page_agrees_with_its_embedded_data(corpus):
    html = (corpus / "pages/kepano-defuddle-56.html").read_text(encoding="utf-8")
    script = LexborHTMLParser(html).css_first('script[data-target="react-app.embeddedData"]')
    issue = json.loads(script.text())["payload"]["preloadedQueries"][0]["result"]["data"]["repository"][
        "issue"
    ]
    nodes = [edge["node"] for edge in issue["frontTimelineItems"]["edges"]]
    stated = [
        (f"issuecomment-{node['databaseId']}", node["author"]["login"], node["createdAt"]) for node in nodes
    ]

    (item,) = read(html).items
    assert (item.title, item.body, item.state, item.gaps) == (issue["title"], issue["body"], "open", [])
    assert [event.body for event in item.timeline[1:]] == [node["body"] for node in nodes]
    (drawn,) = read(html.replace("react-app.embeddedData", "")).items
    for each in (item, drawn):
        assert (each.author, each.created_at) == (issue["author"]["login"], issue["createdAt"])
        assert [(event.anchor, event.actor, event.at) for event in each.timeline[1:]] == stated

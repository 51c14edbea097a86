"""Compares an export record with an expected file, by the rules that those files are written to."""


def bare(login):
    return login.lower().removesuffix("[bot]") if login else login


def anchored_rows(record):
    rows = {}
    for event in record["timeline"]:
        comments = [{**comment, "kind": "review_comment"} for comment in event.get("comments") or []]
        for each in (event, *comments):
            if each.get("anchor"):
                rows.setdefault(each["anchor"], []).append(each)
    return rows


def assert_matches(record, expected, links_only):
    for key, value in expected.items():
        if key in ("labels", "assignees", "reviewers", "closes"):
            assert {bare(name) for name in record[key]} == {bare(name) for name in value}, key
        elif key == "commits":
            assert [e["sha"] for e in record["timeline"] if e["kind"] == "committed"] == value
        elif key == "state" and links_only and value in ("open", "draft"):
            assert record[key] == "unknown"
        elif key != "rows":
            assert record[key] == value, key
    rows = anchored_rows(record)
    assert list(rows) == [row["anchor"] for row in expected["rows"]]
    for row in expected["rows"]:
        events = rows[row["anchor"]]
        kinds = {event["kind"] for event in events}
        if kinds == {"unknown"} and links_only and row.get("or_unknown"):
            assert set(row["kinds"]) <= set(events[0]["candidates"]), row
        else:
            assert kinds == set(row["kinds"]), row
        if row["actor"]:
            assert bare(events[0]["actor"]) == bare(row["actor"]), row
        if links_only:
            assert row["at"].startswith(events[0]["at"].rstrip("Z")), row
        else:
            assert events[0]["at"] == row["at"], row

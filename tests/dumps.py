"""Small invented dumps, and ways to run pullbook on them."""

import base64
import json
import shutil
import zlib
from itertools import count
from pathlib import Path

from click.testing import CliRunner

import pullbook
from pullbook.cli import commands

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "examples/dumps"
REPO = "acme/widget"

_ids = count(1000)


def at(day, time="12:00:00"):
    return f"2025-03-{day:02}T{time}Z"


def user(login):
    return login and {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


def event(kind, login, when, **details):
    return {"event": kind, "id": next(_ids), "actor": user(login), "created_at": when} | details


def comment(login, when, body="A comment.", **details):
    return event("commented", login, when, user=user(login), body=body) | details


def review(login, when, state="APPROVED", body="", **details):
    record = {"event": "reviewed", "id": next(_ids), "user": user(login), "submitted_at": when}
    return record | {"state": state, "body": body} | details


def inline(login, when, body="On the diff.", **details):
    record = {"id": next(_ids), "user": user(login), "created_at": when, "body": body, "path": "src/gear.c"}
    return (
        record | {"diff_hunk": "@@ -1,2 +1,2 @@\n int teeth;\n-int size;\n+long size;", "line": 2} | details
    )


def commit(sha, message="A change"):
    author = {"name": "Ana", "email": "ana@example.invalid", "date": at(1)}
    return {"event": "committed", "sha": sha.ljust(40, "0"), "message": message, "author": author}


def rest_pull(number, repo=REPO, labels=(), author="ana", base="main", repo_id=None, **fields):
    is_over = fields.get("merged_at") or fields.get("closed_at")
    return {
        "number": number,
        "html_url": f"https://github.com/{repo}/pull/{number}",
        "title": f"Change {number}",
        "body": "",
        "user": user(author),
        "state": "closed" if is_over else "open",
        "created_at": at(1),
        "updated_at": is_over or at(20),
        "closed_at": is_over,
        "labels": [{"name": name, "color": "aabbcc"} for name in labels],
        "assignees": [],
        "requested_reviewers": [],
        "milestone": None,
        "base": {"ref": base, "repo": {"id": repo_id, "default_branch": "main"}},
        "head": {"ref": f"change-{number}", "label": f"{author}:change-{number}"},
    } | fields


def pull(number, *events, comments=(), **fields):
    """As github-metadata-backup writes it."""
    return {
        "type": "pull",
        "pull": rest_pull(number, **fields),
        "events": list(events),
        "comments": list(comments),
    }


def merged(number, sha, *events, **fields):
    return pull(number, *events, **{"merged_at": at(2), "merge_commit_sha": sha} | fields)


def issue(number, *events, repo=REPO, **fields):
    record = rest_pull(
        number, repo, id=next(_ids), html_url=f"https://github.com/{repo}/issues/{number}", **fields
    )
    del record["base"], record["head"]
    return {"type": "issue", "issue": record, "events": list(events)}


def write(folder, *dumps, **named):
    folder.mkdir(parents=True, exist_ok=True)
    for name, dump in [*((f"{at}.json", dump) for at, dump in enumerate(dumps)), *named.items()]:
        data = dump if isinstance(dump, str | bytes) else json.dumps(dump)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def load(*dumps, **named):
    folder = Path("dumps")
    shutil.rmtree(folder, ignore_errors=True)
    return list(pullbook.load([write(folder, *dumps, **named)]))


def load_one(*dumps, **named):
    (record,) = load(*dumps, **named)
    return record


def run(*arguments):
    return CliRunner().invoke(commands, [str(each) for each in arguments], catch_exceptions=False)


def build(*dumps, flags=(), **named):
    result = run("build", write(Path("dumps"), *dumps, **named), *flags)
    assert result.exit_code == 0, result.stderr
    return Path("site").resolve()


def kinds(record):
    return [event["kind"] for event in record["timeline"]]


def gaps(record):
    return {gap["key"]: gap["reason"] for gap in record["gaps"]}


def inflated(text):
    """Undoes `deflated` of render/outputs.py."""
    return zlib.decompress(base64.b64decode(text))


def content(file):
    """Data files are inflated, so that tests see their words, whichever zlib deflated them."""
    data = file.read_bytes()
    if data.startswith(b'pullbook.receive({"deflated":'):
        return inflated(data.split(b'"')[3])
    if "_search" not in file.parts:
        return data
    _, stamp, _, deflated, _ = data.split(b'"')
    return stamp + inflated(deflated)


def tree(folder):
    return {
        file.relative_to(folder).as_posix(): content(file)
        for file in Path(folder).rglob("*")
        if file.is_file()
    }


def export(*dumps, flags=()):
    """The records by number."""
    result = run("export", write(Path("dumps"), *dumps), *flags)
    assert result.exit_code == 0, result.stderr
    return {record["number"]: record for record in map(json.loads, result.stdout.splitlines())}

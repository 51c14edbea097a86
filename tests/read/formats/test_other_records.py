import json
from pathlib import Path

import pytest
from dumps import at, pull, rest_pull, run, write
from read.samples import API, URL

FORGE = "https://forge.example/acme/widget"
ACCOUNT = {"login": "ana", "username": "ana"}


def discussion(number):
    labels = {"nodes": [], "totalCount": 0}
    return {
        "number": number,
        "title": "Why?",
        "url": f"{URL}/discussions/{number}",
        "labels": labels,
        "category": {"name": "Q&A"},
        "comment_data": [],
    }


def exported():
    result = run("export", "dumps")
    lines = [line for line in result.stderr.splitlines() if "assed over" in line or "warning" in line]
    return [json.loads(line)["number"] for line in result.stdout.splitlines()], lines


def test_a_backups_other_records_get_one_line_and_pass_strict():
    write(Path("dumps/pulls"), pull(1))
    write(Path("dumps/discussions"), discussion(7), discussion(8))
    write(Path("dumps/releases"), {"tag_name": "v1", "html_url": f"{URL}/releases/tag/v1"})
    assert exported() == ([1], ["Passed over what is no pull request or issue: 2 discussions, 1 release."])
    assert run("build", "dumps", "--strict").exit_code == 0


def test_the_pull_requests_that_a_workflow_run_lists_are_not_read_as_items():
    listed = [{"url": f"{API}/pulls/9", "number": 9}]
    write(Path("dumps"), pull(1), {"workflow_runs": [{"head_sha": "a", "pull_requests": listed}]})
    assert exported()[0] == [1]


@pytest.mark.parametrize(
    ("record", "forge"),
    [
        (rest_pull(2, html_url=f"{FORGE}/pulls/2"), "Gitea"),
        (rest_pull(2, html_url=f"{FORGE}/issues/2", user=ACCOUNT), "Gitea"),
        ({"html_url": f"{FORGE}/issues/2#issuecomment-1", "body": "Hi", "user": ACCOUNT}, "Forgejo"),
        ({"number": 2, "title": "A", "user": ACCOUNT, "created_at": at(1)}, "Gogs"),
        ({"iid": 2, "title": "A", "state": "opened", "web_url": f"{FORGE}/-/merge_requests/2"}, "GitLab"),
        ({"id": 2, "title": "A", "state": "OPEN", "links": {}, "created_on": at(1)}, "Bitbucket"),
    ],
)
def test_another_forges_records_get_one_warning_for_all_their_files(record, forge):
    write(Path("dumps"), pull(1), record, [record, record])
    numbers, (line,) = exported()
    assert numbers == [1]
    assert line.startswith("warning: ")
    assert forge in line
    assert "in this file and 1 more" in line


def test_an_enterprise_server_is_no_other_forge():
    write(Path("dumps"), rest_pull(2, html_url=f"{FORGE}/pull/2"))
    assert exported() == ([2], [])

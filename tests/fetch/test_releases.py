import json
from pathlib import Path

from fetch.fake_schema import Refusal

STATE = Path("dumps/acme/widgets/repository.json")


def saved():
    return {
        each["tagName"]: each["description"]
        for each in json.loads(STATE.read_text())["data"]["releases"]["nodes"]
    }


def test_releases_are_saved_and_drafts_are_not(repo, fetch):
    repo.pull(1)
    for number in range(101):
        repo.release(f"v1.{number}", "News")
    repo.release("backup", "Not public", isDraft=True, publishedAt=None)
    fetch()
    assert saved() == {f"v1.{number}": "News" for number in range(101)}
    assert json.loads(STATE.read_text())["version"] == 1


def test_a_release_that_was_edited_or_deleted_is_so_in_the_dumps(repo, fetch):
    repo.pull(1)
    first, second = repo.release("v1.0", "Old"), repo.release("v1.1", "A mistake")
    fetch()
    first["description"] = "New"
    repo.node["releases"].remove(second)
    fetch()
    assert saved() == {"v1.0": "New"}


def test_a_token_that_may_not_read_releases_still_fetches_items_and_loses_nothing(repo, fetch):
    repo.release("v1.0", "News")
    fetch()
    repo.pull(1)["updatedAt"] = repo.github.now
    repo.node["releases"] = Refusal("FORBIDDEN", "Resource not accessible by integration")
    fetch()
    assert saved() == {"v1.0": "News"} and (STATE.parent / "pulls/1.json").exists()

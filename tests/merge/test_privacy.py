import pytest
from dumps import at, comment, commit, load_one, pull

PATCH = f"```\nFrom {'a' * 40} Mon Sep 17 00:00:00 2001\nFrom: Ana <ADDRESS>\n```"


def as_comment(body):
    return load_one(pull(1, comment("ben", at(2), body)))["timeline"][1]["body"]


@pytest.mark.parametrize(
    "body",
    [
        "```\nFrom: user@example.org\nCc: Ben <ben@example.org>\n```",
        "Try:\r\n\r\n~~~yaml\r\nauthor: user@example.org\r\n~~~",
        "Try:\n\n    From: user@example.org",
        "> - ```\n>   From: user@example.org",
        "<pre>\nFrom: user@example.org\n</pre>",
        "Send `From: user@example.org` first",
        "Write to help@example.org",
        "Copied from: git@github.com:acme/widget and icon@2x.png",
    ],
)
def test_an_address_that_is_no_commits_is_left_as_written(body):
    assert as_comment(body) == body


@pytest.mark.parametrize(
    "body",
    [
        "Signed-off-by: Ana <ADDRESS>",
        "Co-authored-by: `ana` ADDRESS\r\nThanks",
        "```\ncode\n```\nFrom: ADDRESS",
        "```\ncommit 1a2b3c4\nAuthor: Ana <ADDRESS>\n\n    Signed-off-by: Ana <ADDRESS>\n```",
        "Add `Signed-off-by: Ana <ADDRESS>`",
        PATCH,
    ],
)
@pytest.mark.parametrize("address", ["ana@secret.test", "1+x[bot]@users.secret.test"])
def test_a_mark_shows_where_a_commits_address_was(body, address):
    assert as_comment(body.replace("ADDRESS", address)) == body.replace("ADDRESS", "…@…")


def test_a_commit_has_marks_in_its_message_and_for_an_address_given_as_a_name():
    change = commit("a", "Ask ben@secret.test\n\nAcked-by: Cy <cy@host>")
    change["author"]["name"] = "ana@secret.test"
    found = load_one(pull(1, change))["timeline"][1]
    assert (found["message"], found["authors"]) == ("Ask …@…\n\nAcked-by: Cy <…@…>", ["ana@…"])

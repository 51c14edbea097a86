"""The page of the items that the dumps refer to and do not hold."""

import re
from pathlib import Path

from dumps import REPO, SAMPLES, at, build, comment, event, issue, pull, run, tree
from sites import HOSTILE, broken_links, html, text

PAGE = f"site/{REPO}/linked/index.html"


def listed(page=PAGE):
    return text(page, "#by-name").split()[2:]


def mentioned_by(repo, number, title):
    url = f"https://github.com/{repo}/issues/{number}"
    source = {"number": number, "title": title, "html_url": url, "repository": {"full_name": repo}}
    return event("cross-referenced", "ben", at(2), source={"type": "issue", "issue": source})


def test_the_examples_list_every_other_item_that_their_text_links_to():
    raw = "".join(path.read_text("utf-8") for path in SAMPLES.iterdir())
    links = re.findall(r"https://github\.com/([\w-]+/[\w-]+)/(?:pull|issues)/(\d+)", raw)
    held = {f"NVIDIA/cuda-python#{path.stem.rpartition('-')[2]}" for path in SAMPLES.iterdir()}
    expected = {f"{repo}#{number}" for repo, number in links} - held
    assert run("build", SAMPLES).exit_code == 0
    page = "site/NVIDIA/cuda-python/linked/index.html"
    assert sorted(listed(page)) == sorted(expected) and len(expected) == 29
    assert "CI: Test conda-based workflows #280" in text(page)
    assert "#3140 Named in a commit that refers to #3125" in text(page)
    for start in ("site/sources.html", "site/NVIDIA/cuda-python/index.html"):
        assert text(start, "a[href$='linked/index.html']").startswith("29 ")


def test_the_most_cited_come_first_with_who_cites_them():
    build(
        pull(10, mentioned_by("far/away", 3, HOSTILE), body="See #5, #5 and #11."),
        pull(11, comment("ben", at(2), "Like #7 and Far/Away#3"), body="After #7"),
        issue(12, title="Undo #7", body="https://github.com/far/away/issues/3"),
    )
    assert listed() == ["far/away#3", f"{REPO}#7", f"{REPO}#5"]
    first = html(PAGE).css_first(".linked li")
    assert HOSTILE in first.text() and not first.css("script, img")
    assert [each.text() for each in first.css("p")] == ["Cited by #12, #11", "Mentions #10 Change 10"]


def test_colours_code_and_other_hosts_are_no_items():
    body = "Use #123456, not `#6`. https://gitlab.com/acme/widget/issues/8 Next: #40"
    build(pull(10, body=f"{body} https://github.com/{REPO}/issues/9000 {REPO}#9001"))
    assert listed() == [f"{REPO}#9001", f"{REPO}#9000", f"{REPO}#40"]
    assert "Not listed: 1 number " in text(PAGE)


def test_a_number_that_was_not_yet_given_out_is_no_item():
    build(pull(10, body="Grey is #333. See #9.", updated_at=at(2)), pull(20, created_at=at(9)), pull(900))
    assert listed() == [f"{REPO}#9"]


def test_a_link_to_a_held_comment_shows_a_former_name():
    old = "https://github.com/old/widget/pull"
    body = f"{old}/1#issuecomment-5 {old}/3 https://github.com/fork/widget/pull/1"
    build(pull(1, comment("ben", at(2), id=5)), pull(4, body=body))
    assert listed() == [f"{REPO}#3", "fork/widget#1"]


def test_nothing_excluded_or_unselected_shows():
    Path("pullbook.toml").write_text(
        f'[exclude]\nrepositories = ["far/away"]\nitems = ["{REPO}#2", "{REPO}#3"]\nusers = ["spammer"]'
    )
    said = [mentioned_by("far/away", 3, "Plover"), comment("spammer", at(2), "#6")]
    dumps = pull(9, *said, body="#2 #3 #4 Far/Away#1 acme/other#1"), pull(2, body="#5")
    site = build(*dumps, pull(1, repo="acme/other"), flags=["--repo", REPO])
    assert listed() == [f"{REPO}#4"]
    assert tree(site)["_data/linked.js"].count(b"github.com") == 1


def test_a_long_list_goes_on_in_pages_each_with_its_command():
    site = build(pull(500, body=" ".join(f"#{number}" for number in range(1, 131))))
    names = listed() + listed(PAGE.replace("index", "index~2"))
    assert names == [f"{REPO}#{number}" for number in range(130, 0, -1)]
    assert broken_links(site) == []

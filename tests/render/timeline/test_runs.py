from dumps import REPO, at, build, comment, event, issue
from sites import html, text


def reference(number, day, repo=REPO, actor="ana"):
    sha = str(number) * 40
    url = f"https://api.github.com/repos/{repo}/commits/{sha}"
    return event("referenced", actor, at(day), id=number, commit_id=sha, commit_url=url)


def test_a_run_of_commit_references_is_a_list_that_keeps_each_anchor_and_link():
    events = [reference(1, 2), reference(2, 3, "ben/widget", "ben"), reference(3, 4, "ben/widget", "ben")]
    page = build(issue(7, *events, comment("cy", at(5)), reference(4, 6))) / REPO / "issues/7.html"
    assert text(page, ".fold > summary") == "3 commit references 2 Mar 2025 – 4 Mar 2025"
    assert [(each.id, each.text()) for each in html(page).css(".fold li")] == [
        ("event-1", "1111111 ana · 2 Mar 2025"),
        ("event-2", "ben/widget@2222222 ben · 3 Mar 2025"),
        ("event-3", "ben/widget@3333333 ben · 4 Mar 2025"),
    ]
    link = html(page).css_first("#event-2 a").attributes["href"]
    assert link == "https://github.com/ben/widget/commit/222222222222"
    assert text(page, "#event-4").startswith("ana mentioned this in commit 4444444")

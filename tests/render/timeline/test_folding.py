from dumps import REPO, at, build, comment, event, issue
from sites import html, text

from pullbook.render.timeline.elements import BareAnchor, Silence
from pullbook.render.timeline.folding import Step, arrange


def step(folds_as=None, day=1):
    return Step([BareAnchor("here")], "dot", folds_as, [at(day)])


def forms(steps):
    return [element.form for element in arrange(steps)]


def test_a_short_timeline_folds_only_three_or_more_of_one_kind():
    assert forms([step("commit")] * 3) == ["fold"]
    assert forms([step("commit"), step("commit"), step("mention")]) == ["anchor"] * 3


def test_a_long_timeline_folds_mixed_machinery_and_says_what_is_in_the_fold():
    steps = [step("other event")] + [step("commit")] * 38 + [step("force-push", day=3)] * 2
    (fold,) = arrange(steps)
    assert fold.byline.caption[0].text == "38 commits, 2 force-pushes and 1 other event"
    assert fold.byline.when == "1 Mar 2025 – 3 Mar 2025"
    assert len(fold.elements) == 41


def test_a_silence_is_a_week_or_more_since_the_last_event_even_a_folded_one():
    fold = [step("mention", day) for day in (1, 2, 10)]
    assert forms([*fold, step(day=16)]) == ["fold", "anchor"]
    assert arrange([*fold, step(day=17)])[1] == Silence("7 days")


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

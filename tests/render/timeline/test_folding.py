from dumps import at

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

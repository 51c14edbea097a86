from statistics import median

import pytest
from dumps import SAMPLES, at, build, comment, event, inline, load_one, pull, rest_pull, review
from sites import text

from pullbook.analyse.stats.figures import percentile

DAY = 86_400


def metrics(*events, **fields):
    return load_one(pull(1, *events, **fields))["metrics"]


def test_only_another_person_responds():
    unheard = (
        comment("x[bot]", at(1, "12:00:05")),
        comment("ana", at(1, "13:00:00")),
        comment(None, at(1, "14:00:00")),
    )
    found = metrics(*unheard, comment("ben", at(2)), comments=[inline("cy", at(4))], merged_at=at(6))
    assert [found[name] / DAY for name in ("first_response", "first_review", "to_merge", "to_close")] == [
        1,
        3,
        5,
        5,
    ]


def test_a_draft_starts_when_it_is_first_ready_and_its_spans_add_up():
    changes = [
        event(kind, "ana", at(day)) for kind, day in (("ready_for_review", 3), ("convert_to_draft", 6))
    ]
    found = metrics(
        comment("ben", at(2)), changes[0], review("ben", at(4)), changes[1], closed_at=at(10), draft=True
    )
    assert (found["first_response"], found["in_draft"], found["to_merge"]) == (DAY, (2 + 4) * DAY, None)


def test_a_running_draft_ends_at_the_newest_time_in_the_dumps():
    found = metrics(comment("ben", at(2)), draft=True, updated_at=at(8))
    assert (found["first_response"], found["in_draft"]) == (None, 7 * DAY)


def test_the_final_close_counts_and_labels_change_nothing():
    history = [
        event(kind, "ana", at(day), label={"name": "x"})
        for day, kind in ((2, "labeled"), (3, "unlabeled"), (12, "labeled"))
    ]
    history += [event(kind, "ana", at(day)) for day, kind in ((4, "closed"), (5, "reopened"), (9, "closed"))]
    found = metrics(*history, closed_at=at(9))
    assert (found["to_close"], found["in_draft"]) == (8 * DAY, 0)


def test_what_the_dump_cannot_support_is_null_and_the_page_says_so():
    dump = rest_pull(1, comment_regular_data=[comment("ben", at(5))], comment_data=[], merged_at=at(6))
    found = load_one(dump)["metrics"]
    assert (found["first_response"], found["in_draft"], found["to_merge"]) == (None, None, 5 * DAY)
    copies = [dump | rest_pull(number, labels=["bug"], merged_at=at(6)) for number in range(1, 11)]
    shown = text(build(*copies) / "acme/widget/labels/bug.html", "#metrics")
    assert "The dumps lack the reviews" in shown
    assert "Time to merge" in shown and "First response" not in shown


def test_days_are_never_turned_into_hours():
    dump = (SAMPLES / "cuda-python-289.txt").read_bytes()
    found = load_one(dump)["metrics"]
    assert (found["precision"], found["to_merge"], found["first_review"]) == ("day", DAY, 0)
    copies = [dump.replace(b"289", b"%d" % number) for number in range(500, 510)]
    shown = text(build(*copies) / "NVIDIA/cuda-python/index.html", "#metrics .set-aside table")
    assert "in whole days" in shown
    assert "hour" not in shown


@pytest.mark.parametrize(("share", "value"), [(0.5, 25), (0.9, 79)])
def test_percentiles_interpolate(share, value):
    assert percentile([10, 20, 30, 100], share) == pytest.approx(value)


def test_the_medians_on_secp256k1_equal_the_independent_ones(secp256k1_records):
    for name, size, middle in (("first_response", 1175, 24_968), ("to_merge", 944, 378_253)):
        values = [
            r["metrics"][name]
            for r in secp256k1_records
            if r["type"] == "pull" and r["metrics"][name] is not None
        ]
        assert (len(values), median(values)) == (size, middle)

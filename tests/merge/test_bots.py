from pathlib import Path

import pytest
from dumps import REPO, at, build, comment, load_one, pull, run
from sites import text

DAY = 86_400


def first_response(login):
    dump = pull(1, comment(login, at(1, "12:00:05")), comment("ben", at(2)))
    return load_one(dump)["metrics"]["first_response"]


@pytest.mark.parametrize(
    "login",
    [
        "codecov-commenter",
        "k8s-ci-robot",
        "ReviewBot",
        "coveralls",
        "CLAassistant",
        "bors",
        "DrahtBot",
        "drahtbot",
        "snyk-bot",
        "acme_bot2",
        "pytorchmergebot",
        "mathlib-bors",
        "swift-ci",
        "openshift-merge-robot",
    ],
)
def test_well_known_and_plainly_named_automation_never_responds(login):
    assert first_response(login) == DAY


@pytest.mark.parametrize(
    "login",
    [
        "abbot",
        "Talbot",
        "TALBOT",
        "cabot",
        "robot-dreams",
        "fractal-robot",
        "maksbotan",
        "Botond",
        "davinci",
        "tibors",
    ],
)
def test_a_name_that_only_sounds_like_a_bots_is_a_persons(login):
    assert first_response(login) == 5


def test_the_sources_page_lists_presumed_bots_and_a_setting_undoes_it():
    dump = pull(1, *(comment(login, at(2)) for login in ("ReviewBot", "coveralls", "ci-bot[bot]", "abbot")))
    page = build(dump) / "sources.html"
    assert (text(page, "#bots b"), "people = [" in text(page, "#bots")) == ("coveralls ReviewBot", True)

    Path("pullbook.toml").write_text('people = ["@reviewbot"]')
    assert text(build(dump) / "sources.html", "#bots b") == "coveralls"
    assert first_response("ReviewBot") == 5


def test_a_bot_that_is_left_out_is_not_listed():
    Path("pullbook.toml").write_text(f'[exclude]\nusers = ["spam-bot"]\nitems = ["{REPO}#2"]')
    site = build(pull(1, comment("spam-bot", at(2))), pull(2, author="secret-bot"))
    assert text(site / "sources.html", "#bots") == ""


def test_an_account_cannot_be_both_a_bot_and_a_person():
    Path("pullbook.toml").write_text('bots = ["X"]\npeople = ["x"]')
    assert "`bots` and `people` both have 'x'" in run("build", ".").stderr

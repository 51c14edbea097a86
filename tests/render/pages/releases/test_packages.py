import pytest
from clones import Repository
from dumps import build, merged
from sites import broken_links, text


def milestone(number, title):
    return {"number": number, "title": title, "state": "open"}


@pytest.fixture
def repository():
    clone = Repository()
    clone.commit("Start", {"radar/a": "0", "legs/a": "0"})
    clone.tag("radar-v1.0.0")
    clone.tag("legs-v1.0.0")
    radar = clone.commit("Radar", {"radar/a": "1"})
    both = clone.commit("Both", {"radar/b": "1", "legs/b": "1"})
    clone.tag("radar-v1.1.0")
    pulls = [
        merged(1, radar, title="Fix the dish", milestone=milestone(1, "radar 1.1.0")),
        merged(2, both, title="Fix the wiring", milestone=milestone(2, "legs 1.1.0")),
        merged(3, clone.commit("Legs", {"legs/a": "1"}), title="Fix the knee"),
    ]
    return clone, pulls


def test_each_package_has_its_own_list_unreleased_work_and_milestones(repository):
    site = build(*repository[1], flags=["--git", "clone"])
    repo = site / "acme/widget"
    assert "legs-v" not in text(repo / "releases/package/radar.html")
    waiting = text(repo / "releases/package/legs/branch/main.html", "#notes")
    assert "wiring" in waiting and "knee" in waiting and "dish" not in waiting
    assert "Nothing of this package" in text(repo / "releases/package/radar/branch/main.html")
    cards = text(repo / "index.html", "#next").replace(" ", "")
    assert "legs:unreleasedonmain2pullrequests" in cards and "radar:unreleasedonmainNothingyet" in cards
    assert "Released as radar-v1.1.0" in text(repo / "milestone/1.html")
    assert "Already shipped" not in text(repo / "milestone/2.html")
    assert broken_links(site) == []


def test_a_package_whose_folders_are_unknown_says_so_and_sources_names_the_setting(repository):
    clone, pulls = repository
    clone.git("tag", "sonar-v0.1.0", "radar-v1.0.0")
    clone.commit("Notes", {"README": "1"})
    site = build(*pulls, flags=["--git", "clone"])
    assert "cannot tell which folders" in text(site / "acme/widget/releases/tag/sonar-v0.1.0.html")
    assert "Cannot tell" in text(site / "acme/widget/index.html", "#next")
    assert '"sonar-v" = ["FOLDER/"]' in text(site / "sources.html", "#packages")

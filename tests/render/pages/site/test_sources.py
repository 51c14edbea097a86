from dumps import REPO, SAMPLES, at, build, comment, pull, rest_pull
from sites import broken_links, html, text

LINK_DUMP = (SAMPLES / "cuda-python-381.txt").read_text("utf-8")
LINK_DUMPS_PAGE = "NVIDIA/cuda-python/pull/381.html"


def backed_up(number, **fields):
    return rest_pull(number, **fields) | {"commit_data": []}


def test_what_a_whole_backup_lacks_is_said_once_with_a_quiet_mark_on_each_item():
    site = build(*map(backed_up, range(1, 30)))
    page = site / REPO / "pull/1.html"
    assert not html(page).css(".notice")
    assert text(page, ".timeline > .inferred").startswith("Not in these dumps: comments, timeline events")
    assert "changed files" in text(page, ".source") and not html(page).css(".source code")
    sources = text(site / "sources.html", "#gaps")
    assert sources.count("pullbook fetch") == 1 and f"run pullbook fetch {REPO} and" in sources
    assert "--pull-reviews" in sources
    assert broken_links(site) == []


def test_what_one_item_lacks_gets_a_banner_and_the_command_for_that_item():
    site = build({**pull(1, comment("ben", at(2))), "pull": rest_pull(1, comments=3)}, pull(2))
    page = site / REPO / "pull/1.html"
    assert "Missing or short: comments (GitHub counted 3, and the dumps hold 1)" in text(page, ".notice")
    assert text(page, ".source code") == f"pullbook fetch {REPO}#1"
    assert f"pullbook fetch {REPO}#1" in text(site / "sources.html", ".gaps code")
    assert not html(site / REPO / "pull/2.html").css(".notice")


def test_a_link_dump_that_was_cut_off_does_not_look_whole():
    cut = "\n".join(LINK_DUMP.splitlines()[:200])
    page = build(page=cut) / LINK_DUMPS_PAGE
    assert "(the dump is cut off)" in text(page, ".notice")
    build(page=LINK_DUMP)
    assert "cut off" not in text(page) and "From a link dump, which lacks" in text(page)


def test_the_command_for_another_host_names_it():
    dump = backed_up(1) | {"html_url": f"https://git.example.com/{REPO}/pull/1"}
    command = text(build(dump) / "sources.html", "#gaps > .aside code")
    assert command == f"pullbook fetch {REPO}#1 --api-url https://git.example.com"


def test_sources_starts_with_the_files_that_were_skipped():
    page = html(build(pull(1), broken="{") / "sources.html")
    first = page.css_first("main section, main dl")
    assert first.id == "skipped" and "broken" in first.text()


def test_a_dump_that_was_cut_off_is_not_called_idle():
    page = build(page="\n".join(LINK_DUMP.splitlines()[:200])) / LINK_DUMPS_PAGE
    assert "No activity" not in text(page)

import json
import re
from pathlib import Path

import pytest
from clones import Repository
from dumps import SAMPLES, at, build, comment, inline, issue, pull, review, run, tree, write
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser
from sites import HOSTILE, broken_links, html, text

from pullbook.export import job_summary

MARCH = ("--since", "2025-03-01", "--until", "2025-03-31")
ACTIVITY = "acme/widget/activity"


def digest(*dumps, flags=()):
    result = run("digest", write(Path("dumps"), *dumps), *flags)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def numbers(markdown):
    return [int(number) for number in re.findall(r"\[#(\d+)\]", markdown)]


def headings(markdown, level):
    return re.findall(rf"^{level} (.*)", markdown, re.MULTILINE)


def april(day):
    return f"2025-04-{day:02}T12:00:00Z"


def a_month():
    return [
        pull(1, title="feat: Add a gear", merged_at=at(2, "23:59:59")),
        pull(2, title="fix: Stop the rattle", author="ben", merged_at=at(3, "00:00:00")),
        pull(3, closed_at=at(4)),
        issue(4, created_at=at(4), closed_at=at(25)),
        issue(5, created_at=at(26), updated_at=at(26)),
    ]


def test_a_month_is_in_weeks_without_the_empty_ones():
    found = digest(*a_month(), flags=MARCH)
    assert found.startswith(
        "# acme/widget: March 2025\n\n2 pull requests were merged, 3 opened and 1 closed unmerged."
        " 2 issues were opened and 1 closed. 1 person contributed for the first time.\n\n"
        "> Partial: the dumps end on 26 Mar 2025.\n"
    )
    assert headings(found, "##") == ["24–30 Mar 2025 (partial)", "3–9 Mar 2025", "1–2 Mar 2025"]
    assert headings(found, "####") == ["Fixes", "Features"]
    assert numbers(found) == [5, 4, 2, 3, 4, 1, 1, 2, 3]
    assert "### New contributors\n\n- @ben\n" in found


@pytest.mark.parametrize(
    ("flags", "name", "listed"),
    [
        ("", "20–26 Mar 2025", [5, 4]),
        ("--until 2025-03-02", "24 Feb – 2 Mar 2025", [1, 1, 2, 3]),
        ("--since 2025-03-26", "26 Mar 2025", [5]),
        ("--since 2025-03-02 --until 2025-03-03", "2–3 Mar 2025", [1, 2]),
        ("--since 2026-01-01", "1 Jan 2026", []),
        ("--until 0001-01-02", "1–2 Jan 0001", []),
        ("--since 2025-03-26 --until 9999-12-31", "26 Mar 2025 – 31 Dec 9999", [5]),
    ],
)
def test_both_ends_count_and_a_missing_one_is_filled_in(flags, name, listed):
    found = digest(*a_month(), flags=flags.split())
    assert headings(found, "#") == [f"acme/widget: {name}"] and numbers(found) == listed


@pytest.mark.parametrize("flags", ["--since 2025-03-02 --until 2025-03-01", "--since yesterday"])
def test_bad_dates_are_wrong_usage(flags):
    assert run("digest", SAMPLES, *flags.split()).exit_code == 2


def test_a_discussion_is_lively_by_what_people_wrote_in_that_week():
    def talk(logins, day):
        return [comment(login, at(day)) for login in logins.split()]

    found = digest(
        issue(1, *talk("ana ben cy ana ben cy", 2), *talk("ana ben ana", 11)),
        pull(2, *talk("ana ben", 11), review("cy", at(12), body="Good."), comments=[inline("cy", at(12))]),
        pull(3, *talk("ana ben ci[bot] ci[bot]", 11), review("cy", at(12))),
        issue(4, *talk("ana ana ana ana", 11)),
        flags=["--since", "2025-03-10", "--until", "2025-03-16"],
    )
    assert numbers(found) == [2, 1]
    assert re.findall(r"\): (.*)", found) == ["4 comments by 3 people", "3 comments by 2 people"]


def test_the_page_copies_what_the_command_prints_and_titles_stay_text():
    title = f"**a** [b](c) @ben {HOSTILE}"
    dumps = [*a_month(), issue(6, title=title), pull(7, title=title, merged_at=at(5))]
    site = build(*dumps)
    printed = digest(*dumps, flags=MARCH)
    page = site / ACTIVITY / "2025-03.html"
    button = html(page).css_first("[data-copy]").attributes
    script = (page.parent / button["data-copy"]).read_text("utf-8")
    of_year = json.loads(script.removeprefix("pullbook.receive(").removesuffix(")\n"))
    assert of_year[button["data-key"]] == printed
    assert [int(each) for each in re.findall(r"#(\d+)", text(page, ".week"))] == numbers(printed)
    assert text(page).count(title) == LexborHTMLParser(MarkdownIt().render(printed)).text().count(title) == 3
    assert broken_links(site) == []


def test_a_clone_adds_releases():
    clone = Repository()
    sha = clone.commit()
    clone.tag("v1.0.0", when=at(18))
    dumps = [pull(1, merged_at=at(2), merge_commit_sha=sha), pull(2, merged_at=at(20))]
    assert "v1.0.0" not in digest(*dumps)
    found = digest(*dumps, flags=["--git", "clone"])
    assert "- [v1.0.0](https://github.com/acme/widget/releases/tag/v1.0.0), 18 Mar 2025" in found
    assert "The clone ends on 2 Mar 2025" in found
    site = build(*dumps, flags=["--git", "clone"])
    assert text(site / ACTIVITY / "2025-03.html", ".released") == "v1.0.0 was released on 18 Mar 2025"
    assert broken_links(site) == []


def test_direct_commits_are_counted_on_the_day_they_reached_the_branch():
    clone = Repository()
    sha = clone.commit("Change 1", when=at(2))
    clone.branch("side")
    clone.commit("Made early, merged late", files={"a": "1"}, when=at(3))
    clone.switch("main")
    clone.commit("Pushed", files={"b": "1"}, when=at(4))
    clone.merge("side", when=at(11))
    dumps = [pull(1, merged_at=at(2), merge_commit_sha=sha), pull(2)]
    for until in ("2025-03-08", "2025-03-16"):
        found = digest(*dumps, flags=["--git", "clone", "--until", until])
        assert "1 commit was pushed directly." in found
    month = build(*dumps, flags=["--git", "clone"]) / ACTIVITY / "2025-03.html"
    assert "2 commits were pushed directly." in text(month, ".lead")


@pytest.mark.parametrize(
    ("flags", "title", "listed"),
    [
        ("--label GEARS", "labelled “gears”", [1, 2]),
        ("--person @Ben", "by ben", [2, 3]),
        ("--label gears --person ben", "labelled “gears”, by ben", [2]),
    ],
)
def test_a_label_or_a_person_narrows_it(flags, title, listed):
    dumps = pull(1, labels=["gears"]), pull(2, labels=["gears"], author="ben"), issue(3, author="ben")
    found = digest(*dumps, flags=[*MARCH, *flags.split()])
    assert headings(found, "#") == [f"acme/widget: March 2025, {title}"] and numbers(found) == listed


@pytest.mark.parametrize(("flags", "nearest"), [("--label gear", "gears"), ("--person anna", "ana")])
def test_an_unknown_name_gets_the_nearest(flags, nearest):
    result = run("digest", write(Path("dumps"), pull(1, labels=["docs", "gears"])), *flags.split())
    assert result.exit_code == 1 and f'The nearest: "{nearest}"' in result.stderr


def test_each_repository_has_its_digest_and_quiet_ones_are_counted():
    found = digest(
        pull(1, merged_at=at(20)),
        pull(1, repo="acme/gadget", merged_at=at(19)),
        pull(1, repo="acme/relic", merged_at=at(2)),
    )
    assert headings(found, "#") == ["acme/gadget: 14–20 Mar 2025", "acme/widget: 14–20 Mar 2025"]
    assert found.endswith("The dumps show nothing for 1 of the 3 repositories.\n")


def test_link_dumps_have_months_that_own_up_to_what_they_lack():
    assert run("build", SAMPLES).exit_code == 0
    folder = Path("site/NVIDIA/cuda-python/activity")
    assert sorted(tree(folder)) == [
        f"{name}.html" for name in ["2024-12", "2025-01", "2026-01", "2026-08", "2026-10", "index"]
    ]
    assert "Fix backport CI #381" in text(folder / "2025-01.html")
    notice = text(folder / "2025-01.html", ".notice")
    assert notice.startswith("Incomplete") and "deduced" in notice


def test_the_remnant_of_a_backup_is_set_apart():
    long_ago = "2020-05-05T12:00:00Z"
    remnant = [pull(number, created_at=long_ago, merged_at=long_ago) for number in (1, 200, 400)]
    site = build(*remnant, *(pull(number, merged_at=at(9)) for number in range(900, 930)), issue(930))
    assert "Incomplete" in text(site / ACTIVITY / "2020-05.html", ".notice")
    assert "Incomplete" not in text(site / ACTIVITY / "2025-03.html")
    assert text(site / ACTIVITY / "index.html", "details tbody th") == "May 2020"


def test_newer_dumps_leave_a_past_month_as_it_is():
    def pages(*dumps):
        return {name: data for name, data in tree(build(*dumps)).items() if "/activity/2025-" in name}

    dumps = [*a_month(), pull(6, merged_at=april(2)), pull(8, created_at=april(1))]
    before = pages(*dumps)
    dumps[4] = issue(5, comment("cy", april(3)), created_at=at(26), closed_at=april(3))
    after = pages(*dumps, pull(7, author="ben", created_at=april(2), merged_at=april(3)))
    unchanged = {name for name in before if before[name] == after[name]}
    assert unchanged == {f"{ACTIVITY}/2025-03.html"}


def test_cut_lists_lead_to_the_rest():
    pulls = [pull(number, merged_at=at(4)) for number in range(1, 161)]
    issues = [issue(number, created_at=at(4 + number % 2 * 7)) for number in range(161, 291)]
    page = build(*pulls, *issues) / ACTIVITY / "2025-03.html"
    links = html(page).css(".week .aside a")
    assert [link.text() for link in links] == ["See all 65", "See all 160", "See all 65", "See all 160"]
    listed = " ".join(text(page.parent / link.attributes["href"], ".titles") for link in links)
    assert sorted(set(map(int, re.findall(r"#(\d+)", listed)))) == list(range(1, 291))


def test_what_has_no_date_is_counted():
    site = build(issue(1, state="closed"))
    assert "when 1 item was opened, merged or closed" in text(site / ACTIVITY / "index.html")


def test_the_job_summary_has_the_queue_and_the_week_without_what_is_excluded():
    Path("pullbook.toml").write_text('[exclude]\nitems = ["acme/widget#3"]\n')
    dumps = pull(1), pull(2, merged_at=at(19)), pull(3, merged_at=at(19)), pull(4)
    build(*dumps, flags=["--job-summary", "week.md"])
    summary = Path("week.md").read_text("utf-8")
    assert summary == "# Queue\n\n| Never answered |\n| --: |\n| 2 |\n\n" + digest(*dumps)
    assert numbers(summary) == [2]


def test_a_long_job_summary_keeps_each_sentence_and_the_lists_that_fit(monkeypatch):
    monkeypatch.setattr(job_summary, "MOST_BYTES", 1000)
    busy = [pull(number, repo="acme/busy", merged_at=at(19)) for number in range(1, 40)]
    build(*busy, pull(1, merged_at=at(19)), flags=["--job-summary", "week.md"])
    summary = Path("week.md").read_text("utf-8")
    assert len(summary.encode()) < 1000 and numbers(summary) == [1]
    assert "39 pull requests were merged." in summary and "too long to show in full" in summary

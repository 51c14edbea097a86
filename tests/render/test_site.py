import csv
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from dumps import REPO, ROOT, SAMPLES, at, build, comment, commit, event, pull, review, run, tree
from graphql import build_schema
from sites import HOSTILE, NEXT, broken_links, html, text

import pullbook
from pullbook.analyse.summary import NOISE
from pullbook.read.formats.graphql.events import timeline_events
from pullbook.read.formats.saved_page.grammar import RULES
from pullbook.render.timeline.event_styles import STYLES


def test_the_committed_site_equals_a_fresh_build():
    pullbook.build([SAMPLES], "site")
    assert tree("site") == tree(ROOT / "site"), "run `make site` and commit the result"
    assert broken_links("site") == []


def test_every_link_and_anchor_resolves(showcase_site):
    assert broken_links(showcase_site) == []


def test_text_from_a_dump_stays_text_everywhere(showcase_site):
    assert text(showcase_site / REPO / "pull/3.html", "h1") == f"{HOSTILE} #3"
    for path in tree(showcase_site):
        if path.endswith((".html", ".js", ".xml")):
            assert b"<script>alert" not in (showcase_site / path).read_bytes(), path
        if path.endswith(".html"):
            page = html(showcase_site / path)
            assert not page.css("[onerror]"), path
            assert (
                "default-src 'none'"
                in page.css_first("[http-equiv=Content-Security-Policy]").attributes["content"]
            )


def test_references_are_local_only_where_the_site_has_their_target():
    said = f"#2 #9 @ana @zed abc1234 https://github.com/{REPO}/pull/2#issuecomment-5 https://github.com/{REPO}/pull/2#issuecomment-6"
    site = build(pull(1, body=said), pull(2, commit("abc1234"), comment("ben", at(2), id=5)))
    assert [link.attributes["href"] for link in html(site / REPO / "pull/1.html").css(".prose a")] == [
        *(
            "2.html",
            f"https://github.com/{REPO}/issues/9",
            "../../../_people/ana.html",
            "https://github.com/zed",
        ),
        *(
            "2.html#commit-abc1234",
            "2.html#issuecomment-5",
            f"https://github.com/{REPO}/pull/2#issuecomment-6",
        ),
    ]


def test_machinery_folds_and_silences_are_marked():
    events = [
        *map(commit, "abc"),
        comment("x[bot]", at(2)),
        comment(None, at(12)),
        event("levitated", "ben", at(12)),
    ]
    page = build(pull(1, *events, event("subscribed", "cy", at(13)))) / REPO / "pull/1.html"
    assert [node.text().split(" ")[:2] for node in html(page).css(".fold > summary")] == [
        ["3", "commits"],
        ["x", "A"],
    ]
    shown = text(page, ".timeline")
    assert "10 days later" in shown
    assert "A deleted user commented" in shown
    assert "ben levitated 12 Mar 2025" in shown
    assert "subscribed" not in shown


def test_every_kind_in_githubs_schema_and_on_its_pages_is_worded_or_noise(npm_file):
    schema = build_schema(
        npm_file("@octokit/graphql-schema/schema.graphql").read_text("utf-8"), assume_valid=True
    )
    names = [each.name for each in schema.type_map["PullRequestTimelineItems"].types]
    kinds = {event.kind for name in names for event in timeline_events({"__typename": name})}
    assert len(names) == 80
    assert (kinds | {rule.kind for rule in RULES}) - set(STYLES) - NOISE == set()


def test_long_lists_are_paged_and_lose_nothing(showcase_site):
    pages = sorted((showcase_site / REPO / "pulls").glob("*.html"))
    assert [len(html(page).css(".rows li")) for page in pages] == [100, 23]


def test_labels_and_milestones_of_one_name_are_joined(showcase_site):
    assert "2 repositories" in text(showcase_site / "milestones.html")
    assert text(showcase_site / "_labels/bug.html", "tbody a") == "acme/widget acme/.github"


def test_a_persons_page_shows_what_waits_on_them(showcase_site):
    assert "Speed up the gear train" in text(showcase_site / "_people/ana.html", ".turns")
    assert "reviewed 1" in text(showcase_site / "_people/ben.html", ".lead")


def test_feeds_and_the_sitemap_are_well_formed_and_absolute():
    site = build(pull(1, title="Bell \x07 & <b>"), flags=["--base-url", "https://pages.test/book"])
    page = f"https://pages.test/book/{REPO}/pull/1.html"
    entry = ElementTree.parse(site / REPO / "feed.xml").find("{*}entry")
    assert (entry.findtext("{*}title"), entry.find("{*}link").get("href")) == (
        "Open: Bell \ufffd & <b> (#1)",
        page,
    )
    assert page in [node.text for node in ElementTree.parse(site / "sitemap.xml").iterfind(".//{*}loc")]
    assert html(site / REPO / "pull/1.html").css_first('[property="og:url"]').attributes["content"] == page
    assert html(site / "404.html").css_first("a").attributes["href"] == "https://pages.test/book/index.html"


def test_the_csv_download_is_the_export(showcase_site):
    exported = run("export", showcase_site.parent / "dumps", "--format", "csv", "--repo", REPO).stdout_bytes
    with (showcase_site / REPO / "items.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == list(csv.reader(exported.decode().splitlines()))


def test_the_sources_page_sums_up_gaps_and_names_what_was_skipped():
    shown = text(build(pull(1, commit("a"), commits=30), **{"bad.json": ""}) / "sources.html")
    assert "GitHub counted more than the dumps hold" in shown
    assert "bad.jsonThe file is empty" in shown


def test_a_huge_milestones_page_stays_small():
    title = "A fairly long title that says what the change does and why it was needed"
    dumps = [
        pull(n, title=title, labels=["bug", "P1"], milestone=NEXT, merged_at=at(9) if n % 4 else None)
        for n in range(1, 1201)
    ]
    site = build(dumps)
    assert (site / REPO / "milestone/2.html").stat().st_size < 300_000
    assert (site / REPO / "milestone/2.md").read_text().count("\n- ") == 900


@pytest.mark.parametrize("template", ["item.html", "home.html"])
def test_own_templates_extend_the_defaults_block_by_block(showcase_site, template):
    Path("mine").mkdir()
    Path("mine", template).write_text(
        f'{{% extends "default/{template}" %}}{{% block footer %}}Ours{{% endblock %}}'
    )
    Path("pullbook.toml").write_text('templates = "mine"')
    pullbook.build([showcase_site.parent / "dumps"], "site")
    ours, plain = tree("site"), tree(showcase_site)
    changed = [path for path in plain if ours[path] != plain[path]]
    assert changed
    for path in changed:
        assert ours[path] == re.sub(b"(?<=<footer>).*(?=</footer>)", b"Ours", plain[path])


def test_every_comment_of_secp256k1_is_on_its_page_under_githubs_anchor(secp256k1, secp256k1_site):
    found = 0
    for file in secp256k1.glob("*/*.json"):
        dump = json.loads(file.read_bytes())
        page = (
            secp256k1_site
            / "bitcoin-core/secp256k1"
            / ("pull" if dump["type"] == "pull" else "issues")
            / f"{file.stem}.html"
        )
        shown = page.read_text("utf-8")
        assert "Too intricate" not in shown
        for each in [e for e in dump["events"] if e["event"] == "commented"] + dump.get("comments", []):
            found += f'id="{each["html_url"].partition("#")[2]}"' in shown
    assert found == 9464 + 6687


def test_a_link_dumps_excerpt_is_markdown_in_which_angle_brackets_are_text():
    dump = (
        (SAMPLES / "cuda-python-1511.txt").read_text("utf-8").replace("This PR backports", "`a` Vec<T> ports")
    )
    page = build(dump) / "NVIDIA/cuda-python/pull/1511.html"
    assert (text(page, ".prose"), text(page, ".prose code")) == ("a Vec<T> ports #1467 to 12.9.", "a")


def test_an_own_base_template_reaches_every_page():
    Path("mine").mkdir()
    Path("mine/base.html").write_text(
        '{% extends "default/base.html" %}{% block footer %}Ours. {{ super() }}{% endblock %}'
    )
    Path("pullbook.toml").write_text('templates = "mine"')
    pages = [page for page in build(pull(1)).rglob("*.html") if page.name != "404.html"]
    assert {text(page, "footer") for page in pages} == {"Ours. Made with pullbook. Times are UTC."}


def test_a_persons_few_items_need_no_filters_and_search_has_all_that_they_reviewed(showcase_site):
    few = build(*(pull(number, review("ben", at(2))) for number in range(1, 10)))
    assert not html(few / "_people/ana.html").css(".filters") and not (few / "_data/_people").exists()
    assert html(showcase_site / "_people/ana.html").css(".filters")
    link = html(few / "_people/ben.html").css_first("h2 a")
    assert (link.text(), link.attributes["href"]) == ("All 9", "../search.html?q=reviewed-by:ben")

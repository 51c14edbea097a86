"""The attachments that python-github-backup saved. Those of `fetch` are in tests/fetch/test_site.py."""

import json
import shutil
from pathlib import Path

import pytest
from dumps import REPO, at, build, comment, pull, run, write
from sites import broken_links, html, text

URL = "https://github.com/user-attachments/assets/0a1b"
PNG = b"\x89PNG a gear"
PULLS = Path("dumps/repositories/widget/pulls")
FOLDER = PULLS / "attachments/1"


def entry(**fields):
    return {"url": URL, "success": True, "saved_as": "a gear.html"} | fields


def back_up(*entries, dump=None):
    write(PULLS, dump or pull(1, body=f"![Gear]({URL})"))
    manifest = {"repository": "acme", "manifest_updated_at": at(9), "attachments": list(entries)}
    write(FOLDER, **{"manifest.json": manifest, "a gear.html": PNG})


def image(site):
    return html(site / REPO / "pull/1.html").css_first(".timeline img").attributes["src"]


def test_the_site_has_its_own_copy_named_by_the_content():
    back_up(entry())
    site = build(flags=["--strict"])
    assert image(site).endswith(".png") and (site / REPO / "pull" / image(site)).read_bytes() == PNG
    assert broken_links(site) == []


def test_an_attachment_goes_with_the_comment_that_is_left_out():
    back_up(entry(), dump=pull(1, comment("ben", at(2), f"![Gear]({URL})")))
    Path("pullbook.toml").write_text('[exclude]\nusers = ["ben"]')
    assert not list(build().rglob("*.png"))


@pytest.mark.parametrize(
    "name", ["../../0.json", "../2/other", "{secret}", "link", "manifest.json", "..", "a\0"]
)
def test_a_manifest_cannot_publish_another_file(name):
    secret = write(PULLS / "attachments/2", other="secret").resolve() / "other"
    back_up(entry(saved_as=name.format(secret=secret)))
    (FOLDER / "link").symlink_to(secret)
    site = build()
    assert image(site) == URL and "has no local copy" in text(site / "sources.html", "#skipped")


def test_a_manifest_among_the_dumps_cannot_publish_them():
    write(PULLS, pull(1, body=f"![Gear]({URL})"))
    write(
        PULLS.parent, **{"manifest.json": {"attachments": [entry(saved_as="notes.md")]}, "notes.md": "secret"}
    )
    assert image(build()) == URL


def test_an_attachment_is_never_read_as_a_dump():
    back_up(entry())
    write(FOLDER, pull(666))
    for dumps in ("dumps", shutil.make_archive("backup", "zip", "dumps")):
        assert [json.loads(line)["number"] for line in run("export", dumps).stdout.splitlines()] == [1]


def test_a_failed_download_is_named_unless_it_was_tried_again():
    failure = entry(success=False, saved_as=None, http_status=502, error="at ?jwt=secret")
    back_up(failure)
    skipped = text(build() / "sources.html", "#skipped")
    assert "could not download it (HTTP 502)" in skipped and "secret" not in skipped
    back_up(failure, entry())
    assert "Nothing was skipped" in text(build() / "sources.html")


@pytest.mark.parametrize("damaged", [None, 7, {"success": True}, entry(saved_as=7), entry(url=None)])
def test_a_damaged_entry_costs_only_itself(damaged):
    back_up(damaged, entry())
    site = build()
    assert image(site) != URL and "manifest.json" in text(site / "sources.html", "#skipped")


@pytest.mark.parametrize("damaged", ["", '{"attachments": [{"url": "ht', '{"attachments": 7}'])
def test_a_damaged_manifest_is_named(damaged):
    back_up()
    (FOLDER / "manifest.json").write_text(damaged)
    site = build()
    assert image(site) == URL and "1/manifest.json" in text(site / "sources.html", "#skipped")


def test_sources_counts_the_images_that_depend_on_another_host():
    body = f'![a]({URL}) ![b]({URL}2) <img width=9 src="http://example.com/c.png"> [d]({URL}3) `![e]({URL}4)`'
    back_up(entry(), dump=pull(1, comment("ben", at(2), f"![again]({URL}2)"), body=body))
    said = text(build() / "sources.html", "#images")
    assert "2 images still depend on another host: example.com (1), github.com (1)." in said
    assert "own copy of 1 image" in said and f"pullbook fetch {REPO}#1 --attachments" in said


def test_a_saved_copy_that_arrives_later_is_used_by_the_next_build():
    back_up(entry())
    (FOLDER / "a gear.html").rename("aside")
    assert image(build()) == URL
    Path("aside").rename(FOLDER / "a gear.html")
    assert image(build()).endswith(".png")

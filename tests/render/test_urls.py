import re

from dumps import build, pull
from hypothesis import given
from hypothesis import strategies as st
from sites import broken_links, text

from pullbook.render import urls

AWKWARD = [
    "CI/CD",
    "C++",
    "C#",
    "c",
    "C",
    ";)",
    ".net",
    "index",
    "none",
    "CON",
    "con.txt",
    "..",
    "🎉",
    "漢" * 50,
]


@given(st.sets(st.text(max_size=60) | st.text("aA-._ ", max_size=4) | st.sampled_from(AWKWARD), min_size=2))
def test_slugs_are_legal_and_never_collide(names):
    slugs = {urls.slug(name).lower() for name in names | {urls.slug(name) for name in names}}
    assert len(slugs) == len(names | {urls.slug(name) for name in names})
    for slug in slugs:
        assert re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,60}", slug)
        assert slug.partition(".")[0] not in ("con", "nul", "aux") and slug not in ("index", "none")


def test_promised_slugs_never_change():
    assert [urls.slug(name) for name in ("bug", "cuda.core", "CI/CD")] == [
        "bug",
        "cuda.core",
        "ci-cd_3c26e7a5b7",
    ]


def test_awkward_names_each_get_a_page_inside_the_site():
    site = build(
        pull(1, repo="TokTok/.github", labels=AWKWARD, author="aux", milestone={"title": "6"}),
        pull(1, repo="con/a."),
    )
    pages = {text(page, "h1") for page in (site / "TokTok/~.github/labels").glob("*.html")}
    assert pages == {*AWKWARD, "Labels", "No label"}
    assert (site / "~con/a.~/pull/1.html").exists()
    assert (site / "_people/~aux.html").exists()
    assert not (site / "TokTok/~.github/milestone/6.html").exists()
    assert broken_links(site) == []

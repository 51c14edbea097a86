import pytest

from pullbook.text.changelogs import read_changelog, version_in


def cited(text):
    return {
        section.version: [
            each.number
            for entry in section.entries
            for each in entry.citations
            if not each.repo or each.repo == "a/b"
        ]
        for section in read_changelog(text)
    }


@pytest.mark.parametrize(
    "heading",
    [
        "## {}",
        "## [{}] - 2025-03-01",
        "### [{}](https://github.com/a/b/compare/v0.9.0...v9.9.9) (2025-03-01)",
        "# Version {} #",
        "## 2025-03-01, Version {} (Current)",
        "## 01.03.2025 - v{}",
        "## @acme/widget@{}",
        "## 🎉 Widget {} - Spring",
        "<h2>v{}</h2>",
        "== {} ==",
        "{} (2025-03-01)\n=====",
        "~~~~~\nWhat's new in Widget {}?\n~~~~~",
        "`{}`_ released 2025-03-01\n^^^^^",
        "Changes in {}:",
        "widget ({}) unstable; urgency=low",
        "**v{}**",
        "* Noteworthy changes in release {} (2025-03-01) [stable]",
    ],
)
def test_headings_of_many_styles_part_the_releases(heading):
    text = (
        f"{heading.format('1.2.0')}\n\n- Need Python 3.12 (#2)\n\n{heading.format('1.1.0')}\n\n- Old (#1)\n"
    )
    assert cited(text) == {version_in("1.2"): [2], version_in("1.1"): [1]}


def test_a_section_has_its_subsections_and_not_a_smaller_headed_release():
    text = "# 1.2.0\n### Python 3.12\n- #3\n### Development\n- #2\n### 1.1.1\n### Fixes\n- #1\n# Credits\n#9"
    assert cited(text) == {version_in("1.2"): [3, 2], version_in("1.1.1"): [1]}


@pytest.mark.parametrize(
    ("tag", "heading"),
    [
        ("v3.1.0b2", "3.1 beta 2"),
        ("core-v1.0.0-rc.1", "1.0.0 RC1 (2025-01-01)"),
        ("2025-11-30", "[2025-11-30]"),
    ],
)
def test_a_version_is_the_same_however_it_is_spelled(tag, heading):
    assert list(cited(f"## {heading}\n")) == [version_in(tag)]


@pytest.mark.parametrize(
    "entry",
    [
        "(#12)",
        "GH-12",
        "(\\#12)",
        "Github issue 12",
        ":issue:`12`",
        ":pr:`the fix <12>`",
        "{pr}`12`",
        "https://github.com/a/b/pull/12#issuecomment-3",
        "[the fix][Fix]",
        "[fix]",
        "`the fix`_",
        "`x <https://github.com/a/b/issues/12>`__",
        "#12, not `#13`, c/d#14, [#15](https://bugs.test/15), https://d.test/#16 or &#17; <!-- #18 -->",
        "#12\n```\n# 1.0\n#13\n```",
    ],
)
def test_citations_are_found_in_each_spelling(entry):
    address = "https://github.com/a/b/pull/12"
    text = f"## 1.1\n- {entry}\n\n## 1.0\n\n[fix]: {address}\n.. _the fix: {address}\n"
    assert cited(text) == {version_in("1.1"): [12], version_in("1.0"): []}


def test_a_letter_that_only_folds_to_a_stages_name_is_none():
    assert version_in("1.1 po\N{LATIN SMALL LETTER LONG S}t") == version_in("1.1")

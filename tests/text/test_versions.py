import pytest

from pullbook.text.versions import is_release_branch, version_of


@pytest.mark.parametrize(
    ("tag", "series", "numbers", "is_final"),
    [
        ("v1.2", "", (1, 2), True),
        ("1.2.0rc1", "", (1, 2, 0), False),
        ("1.2.0b2", "", (1, 2, 0), False),
        ("v0.2.21-rc.1", "", (0, 2, 21), False),
        ("1.2.post1", "", (1, 2), True),
        ("5.0.1.Final", "", (5, 0, 1), True),
        ("v1.2.3+build7", "", (1, 2, 3), True),
        ("cuda-core-v0.3.1", "cuda-core", (0, 3, 1), True),
        ("@acme/gears@2.0.0-next.3", "@acme/gears", (2, 0, 0), False),
        ("sdk/v2/v2.1.0", "sdk/v2", (2, 1, 0), True),
        ("go1.21.0", "go", (1, 21, 0), True),
        ("2025.03.1", "", (2025, 3, 1), True),
    ],
)
def test_a_tag_that_reads_as_a_version_is_a_release(tag, series, numbers, is_final):
    assert version_of(tag, [])[:3] == (series, numbers, is_final)


@pytest.mark.parametrize("tag", ["nightly", "stable", "v1", "v1.2-broken", "before-refactor", "--help"])
def test_other_tags_are_none(tag):
    assert version_of(tag, []) is None


def test_a_setting_names_tags_of_another_shape():
    ordered = ["REL_9_6", "REL_10_BETA1", "REL_10_0"]
    assert sorted(set(ordered), key=lambda tag: version_of(tag, ["REL_*"])) == ordered
    assert [version_of(tag, ["REL_*"]).is_final for tag in ordered] == [True, False, True]


def test_release_branches_are_known_by_their_names():
    names = ["release-0.12", "12.9.x", "3.12", "7-1-stable", "stable/zed", "release/18.x", "v20.x-staging"]
    others = [
        "backport-7-to-release-1.2",
        "ngc",
        "fix-1234",
        "1234-fix",
        "gh-pages",
        "release/v1.2.3-rc.1",
        "dependabot/pip/x-1.2",
    ]
    assert [name for name in names + others if is_release_branch(name)] == names

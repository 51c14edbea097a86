from pathlib import Path

import pytest

from pullbook.config.release_notes import load_layout
from pullbook.errors import PullbookError


def layout(text):
    Path("release.yml").write_text(text)
    return load_layout("release.yml")


@pytest.mark.parametrize("word", ["1.10", "010", "no", "2025-03-02", "1:30"])
def test_a_label_or_a_title_is_taken_as_it_is_written(word):
    (section,) = layout(f"changelog:\n  categories:\n  - title: {word}\n    labels:\n    - {word}").sections
    assert (section.title, section.labels) == (word, {word})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the file must be a table of keys and values, not empty"),
        ("categories: []", "the file lacks `changelog`"),
        ("changelog: {categories: [{labels: [a]}]}", "entry 1 of `changelog.categories` lacks `title`"),
        (
            "changelog: {categories: [{title: A, labels: a}]}",
            "`labels` in entry 1 of `changelog.categories` must be a list, not text",
        ),
        ("changelog:\n\tcategories:", "its YAML is broken at line 2, column 1"),
        ("changelog: \x01", "it has a control character"),
    ],
)
def test_a_mistake_is_named_in_plain_words(text, cause):
    with pytest.raises(PullbookError) as caught:
        layout(text)
    assert str(caught.value).startswith(f"release.yml: {cause}")

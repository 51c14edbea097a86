import pytest
from selectolax.lexbor import LexborHTMLParser

from pullbook.render.markdown import Texts

HOME = "https://github.com/o/r"


def render(text):
    return LexborHTMLParser(Texts("github.com", "o/r", f"{HOME}/pull/1").markdown(text)).body


def links(text):
    return [link.attributes.get("href") for link in render(text).css("a")]


@pytest.mark.parametrize(
    "text",
    [
        '<video src="https://a.test/v?a=1&amp;b=2" />',
        "| a |\n|-|\n| <VIDEO controls src='https://a.test/v?a=1&b=2'></video> |",
        '<video controls>\n<source src="https://a.test/v?a=1&b=2">\n</video>',
        '<audio src="https://a.test/v?a=1&b=2"></audio>',
    ],
)
def test_a_video_is_a_link(text):
    assert links(text) == ["https://a.test/v?a=1&b=2"]
    assert "<" not in render(text).text()


def test_a_video_cannot_link_to_a_script():
    assert links('<video src="javascript:alert(1)">') == [None]


@pytest.mark.parametrize(
    "text",
    [
        "press <Tab> or <C-x>",
        "the <body> of a Vec<T>",
        "<template>kept</template>",
        "<svg><text>kept</text></svg>",
        "<math><mi>x</mi></math>",
        '<object data="a.pdf"></object>',
        "<?php echo 1 ?>",
        "<div never closed",
    ],
)
def test_a_tag_that_is_not_allowed_is_shown_as_written(text):
    assert render(text).text().strip() == text


def test_comments_and_tags_that_only_style_leave_no_trace():
    text = '<center><u>a</u> &amp; <!-- <b> #1 --><picture><source srcset="d.png">b</picture></center>'
    assert render(text).text() == "a & b"


def test_references_in_a_block_of_html_are_linked_except_in_code_and_links():
    text = '<details><summary title="#1">See #2, <code>#3</code> &#52; <a href="/x">#5</a></summary>'
    assert links(text) == [f"{HOME}/issues/2", "https://github.com/x"]

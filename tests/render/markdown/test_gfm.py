"""The Markdown stage alone, against the GFM examples and GitHub's own parser."""

import re
from html.parser import HTMLParser

import cmarkgfm
from cmarkgfm.cmark import Options
from hypothesis import given, settings
from markdown_it import rules_inline
from texts import bodies, markdown_like

from pullbook.render.markdown.gfm import gfm_parser

# docs/markdown.md gives the reasons.
KNOWN_DIFFERENCES = {
    "spec.txt": {140, 141, 142, 145, 147, 616, 619, 620, 628, 645, 646},
    "extensions.txt": {19, 22},
}

OURS = gfm_parser()


class Outline(HTMLParser):
    """Elements, link targets and text, without the differences that a browser would not show."""

    def __init__(self, html):
        super().__init__()
        self.parts = []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        kept = ("href", "src", "align", "start", "checked", "title")
        self.parts.append((tag, sorted((name, value or "") for name, value in attributes if name in kept)))

    def handle_startendtag(self, tag, attributes):
        self.handle_starttag(tag, attributes)

    def handle_endtag(self, tag):
        self.parts.append((f"/{tag}",))

    def handle_data(self, text):
        self.parts += text.split()


def examples(file):
    fence = "`" * 32
    found = re.findall(
        rf"^{fence} example.*?\n(.*?)^\.\n(.*?)^{fence}$", file.read_text("utf-8"), re.S | re.M
    )
    return [(source.replace("→", "\t"), html.replace("→", "\t")) for source, html in found]


def test_passes_the_gfm_examples_but_for_the_documented_ones(corpus):
    parser = gfm_parser()
    for name, count in (("spec.txt", 673), ("extensions.txt", 27)):
        pairs = examples(corpus / "gfm" / name)
        assert len(pairs) == count
        failing = {
            number
            for number, (source, html) in enumerate(pairs, 1)
            if Outline(parser.render(source)).parts != Outline(html).parts
        }
        assert failing == KNOWN_DIFFERENCES[name]


def test_agrees_with_cmarkgfm_on_real_comments(secp256k1):
    parser = gfm_parser()
    texts = list(bodies(secp256k1))
    theirs = (cmarkgfm.github_flavored_markdown_to_html(text, Options.CMARK_OPT_UNSAFE) for text in texts)
    agreeing = sum(
        Outline(parser.render(t)).parts == Outline(html).parts for t, html in zip(texts, theirs, strict=True)
    )
    print(f"{agreeing} of {len(texts)} agree")
    assert agreeing / len(texts) >= 0.997


@settings(max_examples=1000)
@given(markdown_like.filter(lambda text: "_" not in text or "@" not in text))
def test_the_quicker_text_rule_equals_the_librarys(text):
    # The library's own rule cuts an e-mail address at its "_", where GitHub does not.
    theirs = gfm_parser()
    theirs.inline.ruler.at("text", rules_inline.text)
    assert OURS.render(text) == theirs.render(text)

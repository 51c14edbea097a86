from html import escape

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from fixtures.pages import markup as m
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

UUID = "0a1b2c3d-0000-4000-8000-123456789abc"
LASTING = f"https://github.com/user-attachments/assets/{UUID}"
SIGNED = f"https://private-user-images.githubusercontent.com/1/22-{UUID}.png?jwt=SECRET"
WRAPPER = '<a target="_blank" rel="noopener noreferrer" href="{}">{}</a>'


def source_of(html):
    return m.item_of(m.page(description=html)).body


def rendered(source):
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_HARDBREAKS | Options.CMARK_OPT_GITHUB_PRE_LANG
    return cmarkgfm.github_flavored_markdown_to_html(source, options=options)


@pytest.mark.parametrize(
    "source",
    [
        "## Title\n\nOne\ntwo, **bold**, *slanted*, ~~gone~~ and `code`.\n\n---",
        "snake_case, 2 * 3, a < b, R&D, [note], ~5 and C:\\dir stay as typed",
        "\\*not\\* \\<b> \\`code\\` \\&amp;\n\\# no heading\n1\\. no list\n\\- nor this\n\\> nor a quote",
        "- one\n  - inner\n- two\n\n3. three\n4. four",
        "- spaced\n\n  out\n\n- list",
        "- [x] done\n- [ ] to do",
        "> quoted\n>\n> > twice",
        "````python\n```\n  kept\n\n````",
        "`` a`b ` ``",
        "| A | B |\n| :-: | --- |\n| `a\\|b` | one<br>two |",
        "<details open>\n<summary>More <b>here</b></summary>\n\n- inside\n\n</details>",
        '[text](https://x.example/a "Title"), [odd](<https://x.example/(1)>) and https://x.example/b.',
        '![cat](https://x.example/c.png) <img src="https://x.example/d.png" width="20">',
        "H<sub>2</sub>O, <kbd>Esc</kbd> and a<strong>(b)</strong>c",
        '<table><tbody><tr><td colspan="2"><pre>a&#10;&#10;b</pre></td></tr></tbody></table>',
    ],
)
def test_gives_back_the_source_of_rendered_markdown(source):
    assert source_of(rendered(source)) == source


# fmt: off
GITHUBS_OWN = [
    ('<a class="user-mention" href="/a_b">@a_b</a> <g-emoji>🔥</g-emoji> <img class="emoji" alt=":shipit:">',
     "@a_b 🔥 :shipit:"),
    ('<a class="issue-link" href="/acme/kiln/issues/12">Its title<span> #12</span></a>', "#12"),
    ('<a class="issue-link" href="/acme/clay/pull/3">clay#3</a>', "acme/clay#3"),
    ('<a class="issue-link" href="/acme/kiln/pull/3#issuecomment-4">#3 (comment)</a>',
     "https://github.com/acme/kiln/pull/3#issuecomment-4"),
    (f'<a class="commit-link" href="/acme/clay/commit/{m.OLD}"><tt>aaaaaaa</tt></a>', f"acme/clay@{m.OLD}"),
    ('<div class="highlight highlight-source-c++"><pre><span>int</span> a;</pre>'
     "<clipboard-copy>Copy</clipboard-copy></div>", "```cpp\nint a;\n```"),
    ('<div class="markdown-alert markdown-alert-tip"><p class="markdown-alert-title">Tip</p>'
     '<p>Wait.</p></div>',
     "> [!TIP]\n> Wait."),
    (f'<p>Hot<sup><a data-footnote-ref href="#user-content-fn-why-{"0" * 32}">1</a></sup></p>'
     f'<section class="footnotes"><h2 class="sr-only">Footnotes</h2><ol>'
     f'<li id="user-content-fn-why-{"0" * 32}">'
     '<p>Very. <a class="data-footnote-backref">↩</a></p></li></ol></section>', "Hot[^why]\n\n[^why]: Very."),
    ('<div class="js-suggested-changes-blob">Suggested change<table><tr>'
     '<td class="blob-code-deletion">a</td></tr>'
     '<tr><td class="blob-code-addition">  b</td></tr></table></div>', "```suggestion\n  b\n```"),
    ('<section class="js-render-needs-enrichment"><pre lang="mermaid">graph</pre>Loading</section>',
     "```mermaid\ngraph\n```"),
    ("<math-renderer>$a_{1}*b$</math-renderer>", "$a_{1}*b$"),
    ('<div class="Box"><p><a href="/acme/kiln/blob/main/a#L1">a</a></p>'
     '<div class="blob-wrapper-embedded"></div></div>',
     "https://github.com/acme/kiln/blob/main/a#L1"),
    ('<ul><li class="base-task-list-item"><div><div id="checkbox-item-0"><input checked><div>Fire</div></div>'
     '<span popover>Options</span></div></li></ul>', "- [x] Fire"),
    ('<img alt="b" src="https://camo.githubusercontent.com/1/2" '
     'data-canonical-src="https://x.example/b.svg">',
     "![b](https://x.example/b.svg)"),
    (f'<img src="https://camo.githubusercontent.com/1/{b"https://x.example/b".hex()}">',
     "![](https://x.example/b)"),
    (WRAPPER.format(SIGNED, f'<img alt="a" src="{SIGNED}">'), f"![a]({LASTING})"),
    (WRAPPER.format("https://x.example/a.png", '<img src="./Fire_files/a.png">'),
     "![](https://x.example/a.png)"),
    (f'<img src="Fire_files/22-{UUID}.png">', f"![]({LASTING})"),
    ('<img alt="kiln" src="file:///home/me/Fire_files/a.png">', "(image: kiln)"),
    (f'<details class="details-reset"><summary>a.mp4</summary><video src="{SIGNED}"></video>'
     f'</details>', LASTING),
    ('<img src="https://raw.githubusercontent.com/a/b/c.png?token=SECRET">',
     "![](https://raw.githubusercontent.com/a/b/c.png)"),
]
# fmt: on


@pytest.mark.parametrize(("html", "source"), GITHUBS_OWN, ids=[source for _, source in GITHUBS_OWN])
def test_undoes_what_github_and_the_browser_added(html, source):
    assert source_of(html) == source


def test_drops_signed_tokens_from_a_source_too():
    assert m.item_of(m.issue_page(body=f"![a]({SIGNED})")).body == f"![a]({LASTING})"


@given(st.lists(st.text("ab1 \\`*_~<>&#;[]()!-+=.|:", min_size=1, max_size=12), min_size=1, max_size=3))
def test_plain_text_never_becomes_markup(lines):
    html = rendered(source_of("<p>" + "<br>".join(map(escape, lines)) + "</p>"))
    body = LexborHTMLParser(html).body
    assert {node.tag for node in body.traverse()} <= {"body", "p", "br"}
    assert body.text().split() == " ".join(lines).split()


@pytest.mark.parametrize(
    "tags", ["<div>", "<blockquote>", "<ul><li>", "<b><i>", "<table><tr><td>", "<details>"]
)
def test_keeps_the_words_of_endlessly_nested_markup(tags):
    source = source_of(tags * 50_000 + "core")
    assert "core" in source
    assert len(source) < 10_000

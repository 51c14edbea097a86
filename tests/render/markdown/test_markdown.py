import pytest
from selectolax.lexbor import LexborHTMLParser

from pullbook.render.markdown import Texts

HOME = "https://github.com/o/r"


def render(text, **place):
    return Texts("github.com", "o/r", f"{HOME}/pull/1").markdown(text, **place)


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("a\r\nb", "a<br>\nb"),
        ("see #12.", f'<a href="{HOME}/issues/12">#12</a>.'),
        ("(a/b#3)", '<a href="https://github.com/a/b/issues/3">a/b#3</a>'),
        ("see:https://a.test/b%20c.", '<a href="https://a.test/b%20c">https://a.test/b%20c</a>.'),
        ("GH-4", f'<a href="{HOME}/issues/4">'),
        ("ACK " + "1a" * 20, f'/commit/{"1a" * 20}"><code>1a1a1a1</code>'),
        ("cc @ana-b", '<a href="https://github.com/ana-b">@ana-b</a>'),
        (f"{HOME}/pull/5#issuecomment-6", ">#5 (comment)</a>"),
        ("ship :tada: :nonsuch:", "🎉 :nonsuch:"),
        ("> [!WARNING]\n> Hot", 'markdown-alert-warning">'),
        ("- [x] done", 'checked="" type="checkbox"'),
        ("| a |\n|--:|\n| 1 |", '<td align="right">1</td>'),
        ("~old~", "<del>old</del>"),
        ("```python\nimport a\n```", '<span class="hk">import'),
        ("```mermaid\ngraph TD; a-->b\n```", "graph TD; a--&gt;b"),
        ("![x](../blob/main/x.png)", f'src="{HOME}/blob/main/x.png"'),
        ("<details><div>open", "</div></details>"),
        ("<script>alert(1)</script>", "&lt;script&gt;alert(1)"),
    ],
)
def test_renders_as_github_does(text, html):
    assert html in render(text)


@pytest.mark.parametrize(
    "text",
    [
        "`@property #123`",
        "```\n#123\n```",
        "<code>#1</code> x",
        "CONTRIBUTING.md",
        "defaced 12345678 a#1 0x1a2b3c4d",
    ],
)
def test_leaves_alone_what_is_no_reference(text):
    assert "<a" not in render(text)


def test_a_suggestion_is_a_diff_against_the_commented_lines():
    html = LexborHTMLParser(render("```suggestion\nnew\n```", hunk=" keep\n+one\n-gone\n two", span=2))
    assert (html.css_first(".del").text(), html.css_first(".add").text()) == ("-one\n-two\n", "+new\n")


def test_each_comments_footnotes_have_their_own_ids():
    texts = Texts("github.com", "o/r", HOME)
    ids = [
        node.id for _ in range(2) for node in LexborHTMLParser(texts.markdown("a[^1]\n\n[^1]: b")).css("[id]")
    ]
    assert len(set(ids)) == 4


@pytest.mark.parametrize(
    "text",
    [
        "[a](javascript:alert(1)) <a href=' JaVaScript:alert(1)' onclick=alert(1)>b</a>",
        "<img src=x onerror=alert(1)><svg onload=alert(1)><iframe src=x></iframe><form action=x>",
        "<p style='position:fixed' class=bar id=main>x</p><a id=q href='data:text/html,x'>y</a><base href=x>",
    ],
)
def test_nothing_that_acts_or_styles_survives(text):
    for node in LexborHTMLParser(render(text)).css("body *"):
        assert node.tag in ("p", "a", "img")
        assert {name for name, value in node.attributes.items() if value} <= {"src", "alt", "loading"}


@pytest.mark.parametrize(
    "text",
    [
        ">" * 65_536,
        "![" * 32_768 + "](a)",
        "|a" * 200 + "|\n" + "|-" * 200 + "|\n" + "a\n" * 20_000,
        "<div>" * 13_000,
        "a" * 300_000,
    ],
    ids=["quotes", "images", "sparse table", "divs", "length"],
)
def test_a_text_that_takes_too_much_work_is_shown_whole_as_written(text):
    assert LexborHTMLParser(render(text)).css_first("pre").text() == text


def test_image_marks_that_never_close_stay_text():
    assert render("![" * 32_768) == f"<p>{'![' * 32_768}</p>"


@pytest.mark.parametrize(
    ("hunk", "span"),
    [("@@ -1 +1,2 @@\n one\n+two", 27), (" one\n+two", 0), (" one\n-two", 1), (None, 1)],
    ids=["range longer than the hunk", "range unknown", "on a removed line", "no hunk"],
)
def test_a_suggestion_strikes_out_nothing_by_guess(hunk, span):
    html = LexborHTMLParser(render("```suggestion\nnew\n```", hunk=hunk, span=span))
    assert html.css_first("pre").text() == "+new\n"
    assert "not known" in html.css_first("p").text()


def test_a_diagram_is_labelled_and_links_to_where_it_is_drawn():
    html = LexborHTMLParser(render("```mermaid\ngraph TD\n```", anchor="issuecomment-5"))
    assert html.css_first("p").text().startswith("Mermaid diagram")
    assert html.css_first("a").attributes["href"] == f"{HOME}/pull/1#issuecomment-5"

import pytest
from selectolax.lexbor import LexborHTMLParser

from pullbook.render.markdown import Texts


def render(text):
    return LexborHTMLParser(Texts("github.com", "o/r", "https://github.com/o/r/pull/1").markdown(text))


@pytest.mark.parametrize(
    ("text", "display"),
    [
        ("so $x^2$.", "inline"),
        ("so $`x^2`$.", "inline"),
        ("so $$x^2$$.", "block"),
        ("$$\nx^2\n$$", "block"),
        ("```math\nx^2\n```", "block"),
    ],
)
def test_a_formula_is_typeset_and_keeps_its_source(text, display):
    math = render(text).css_first("math")
    assert math.attributes["display"] == display
    assert math.css_first("msup").html == "<msup><mi>x</mi><mn>2</mn></msup>"
    assert math.css_first("annotation").text() == "x^2"


def test_simple_formulas_are_typeset_like_the_others():
    formulas = render("$n$, $a + b$ and ($2 * a_1 * b < \\pi$) cost $5").css("semantics > mrow")
    assert [formula.text() for formula in formulas] == ["n", "a+b", "2*a1*b<\N{GREEK SMALL LETTER PI}"]


@pytest.mark.parametrize("latex", [r"a=1 \\ b=2", r"\begin{aligned} a&=1 \\ b&=2 \end{aligned}"])
def test_two_lines_of_a_formula_stay_apart(latex):
    assert [row.text() for row in render(f"$$\n{latex}\n$$").css("mtr")] == ["a=1", "b=2"]


@pytest.mark.parametrize(
    "text",
    ["It costs $5 or $6", "$5-$6", "$5 or 6$", "$MY_HOME/$USER", 'run "$1" "$@"', "$(CC) -std=$(STD)"],
)
def test_prices_and_shell_variables_are_plain_text(text):
    assert render(text).css_first("p").inner_html == text


def test_code_is_no_formula():
    assert render("<code>$x$</code>").css_first("code").inner_html == "$x$"


def test_markup_in_a_formula_stays_text():
    html = render(r"$\text{<script>}$")
    assert html.css_first("mtext").text() == "<script>"
    assert not html.css("script")


@pytest.mark.parametrize(
    "latex",
    [
        r"\href{javascript:alert(1)}{x}",
        r"\nonsuch{x}",
        "x^",
        r"\def\a{\a\a}\a",
        "{" * 900 + "x" + "}" * 900,
        "x+" * 2000,
        r"\text{a {b} c}",
        r"\frac{a}",
    ],
    ids=[
        "link",
        "unknown command",
        "unfinished",
        "macro",
        "deep",
        "long",
        "braces in text",
        "half a fraction",
    ],
)
def test_what_cannot_be_typeset_is_shown_as_written(latex):
    assert render(f"```math\n{latex}\n```").css_first("pre").text() == latex


def test_formulas_past_the_limit_of_a_text_are_shown_as_written():
    html = render(f"$${'x+' * 500}$$\n\n" * 25)
    assert (len(html.css("math")), len(html.css("pre"))) == (20, 5)

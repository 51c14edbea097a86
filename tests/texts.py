"""Markdown to test with: made up from fragments, or read from a backup."""

import json

from hypothesis import strategies as st

FRAGMENTS = [
    *("word", "Ünï", "a_b", "12", "1a2b3c4", "“", "🎉", "\0", "\x01", "\ufeff"),
    *(" ", "  ", "    ", "\t", "\xa0", "\x0c", "\u2028", "\r", "\n", "\n\n", "\n ", "\n  ", "\n    "),
    *"_*~`()[]!<>&\\\"'.,?/$:;@#=-|+%^",
    *("__", "**", "~~", "``", "```", "~~~", "$$", "---", "===", "|-|", "-|-"),
    *("*em*", "**b c**", "**Edit:**", "_em_", "_a", "`code`", "` a `", "(~3"),
    *("[ab](https://a.bc/d)", "[`ab`](http://a.bc)", "[ab", "](http://a.bc)", "![", "[x] ", "[ ] "),
    *("[a]: b", "[^1]", "[^1]: ", "[!NOTE]", "[!note]"),
    *("- ", "* ", "+ ", "1. ", "2. ", "1) ", "# ", "## ", "> "),
    *("\n- a", "\n* a", "\n - a", "\n1. a", "\n2. a", "\n> ", "\n>\n"),
    *("```\n", "\n```\n", "```c\n", "```diff\n", "```suggestion\n"),
    *("<b>", "<a>", "<div>", "<!--", "-->", "&amp;", "&#35;", "&a="),
    *("@ana", "a@b.co", "www.", "www.a.bc", "mailto:", "xmpp:", "xn--", "%20"),
    *("http://", "https://a.bc", "https://a.bc/", "https://a.bc/d_e?f=g#h", "https://1.2"),
    *("https://github.com/o/r/pull/3", "#12", "o/r#4", ":tada:", ":+1:"),
]


@st.composite
def _markdown_like(draw):
    """A few fragments used again and again pair up far more often than many used once."""
    chosen = draw(st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=10))
    return "".join(draw(st.lists(st.sampled_from([*chosen, "a", " ", "\n"]), max_size=14)))


markdown_like = _markdown_like()


def bodies(folder):
    for file in sorted(folder.glob("*/*.json")):
        dump = json.loads(file.read_bytes())
        for holder in (dump[dump["type"]], *dump["events"], *dump.get("comments", ())):
            if holder.get("body"):
                yield holder["body"]

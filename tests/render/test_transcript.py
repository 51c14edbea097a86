from pathlib import Path

import pytest
import yaml
from dumps import REPO, SAMPLES, at, comment, commit, event, inline, load_one, pull, review, run, write
from markdown_it import MarkdownIt


def transcript(dump):
    return run("export", write(Path("dumps"), dump), "--format", "markdown", "--item", f"{REPO}#1").stdout


def parts(text):
    _, front_matter, conversation = text.split("---\n", 2)
    return yaml.safe_load(front_matter), conversation


def test_an_item_reads_as_its_conversation():
    dump = pull(
        1,
        commit("abc", "Widen `size`\n\nIt overflowed."),
        event("labeled", "ben", at(2), label={"name": "bug"}),
        event("subscribed", "ben", at(2)),
        comment("ben", at(3), "Why?\r\n\r\nTell me.", reactions={"total_count": 2, "heart": 2}),
        review("cy", at(4), id=7),
        comments=[inline("cy", at(4), pull_request_review_id=7)],
        body="It is *small*.",
        title="Fix gear_size",
    )
    assert parts(transcript(dump))[1].strip().split("\n\n") == [
        "# acme/widget#1: Fix gear_size",
        f"## ana opened this ({at(1)})",
        "> It is *small*.",
        f"- Ana committed `abc000000000` ({at(1)}): Widen `size`\n  > It overflowed.\n"
        f"- ben added `bug` ({at(2)})",
        f"## ben commented ({at(3)})",
        "> Why?\n>\n> Tell me.",
        "Reactions: heart (2)",
        f"## cy approved ({at(4)})",
        "### Thread on `src/gear.c:2`",
        "> ```diff\n> @@ -1,2 +1,2 @@\n>  int teeth;\n> -int size;\n> +long size;\n> ```",
        f"#### cy commented ({at(4)})",
        "> On the diff.",
        "## Not in the dumps",
        "- files: not in the dumps",
    ]


@pytest.mark.parametrize("title", ['a: "b" #c', "x\n--- y", "\x1b[31m\x85\u2028\u202e 🎉"])
def test_the_front_matter_is_the_record(title):
    dump = pull(1, title=title, labels=["no", "1"], additions=3)
    record = load_one(dump)
    below = ("body", "timeline", "files", "gaps")
    text = transcript(dump)
    assert parts(text)[0] == {
        key: record[key] for key in record if record[key] is not None and key not in below
    }
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize("text", ["```\nopen", "x\r## ben approved", "<!-- open", "<b>[a](b) `", "``\n# `x"])
def test_no_text_breaks_out_of_its_place(text):
    label = event("labeled", "ben", at(2), label={"name": text})
    dump = pull(1, commit("a", f"{text}\n{text}"), label, comment("ben", at(3), text), title=text, body=text)
    tokens = MarkdownIt().parse(parts(transcript(dump))[1])
    outline = [token.tag for token in tokens if token.level == 0 and token.nesting >= 0]
    assert outline == ["h1", "h2", "blockquote", "ul", "h2", "blockquote", "h2", "ul"]
    assert {child.type for child in tokens[1].children} <= {"text", "code_inline"}


def test_a_link_dump_says_what_it_lacks_and_what_is_inferred():
    text = run("export", SAMPLES, "--format", "markdown", "--item", "nvidia/cuda-python#381").stdout
    assert "*The dumps lack its text.* <https://github.com/NVIDIA/cuda-python/pull/381#issuecomment-" in text
    assert "- leofang added `bug` (2025-01-12). Inferred: " in text

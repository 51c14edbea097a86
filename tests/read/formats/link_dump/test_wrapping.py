import html
import re
import textwrap

import pytest
from dumps import SAMPLES
from read.samples import LINKS, warnings_for

from pullbook.errors import Unreadable
from pullbook.read.detection import read_dump
from pullbook.read.formats.link_dump.text import split_link

each_sample = pytest.mark.parametrize("file", sorted(SAMPLES.glob("*.txt")), ids=lambda file: file.stem)


def fold(data, width):
    return re.sub(rb"(.{%d})(?=.)" % width, rb"\1\n", data)


def fold_at_spaces(data, width):
    return re.sub(rb"(?=.{%d})(.{0,%d} |.{%d})|(.+)" % (width + 1, width - 1, width), _cut, data)


def _cut(found):
    return found[2] or found[1] + b"\n"


def fill(data, width):
    paragraphs = data.decode().split("\n\n")
    filled = [textwrap.fill(each, width, break_long_words=False) for each in paragraphs]
    return "\n\n".join(filled).encode()


def wrap_each_line(data, width):
    return "\n".join(textwrap.fill(line, width) for line in data.decode().split("\n")).encode()


def quote(data, marks=b"> "):
    return b"\n".join(marks + line for line in data.split(b"\n"))


WRAPPERS = {
    "fold": fold,
    "fold -s": fold_at_spaces,
    "fmt": fill,
    "an editor": wrap_each_line,
    "quoted, then cut": lambda data, width: fold(quote(data), width),
    "cut, then quoted": lambda data, width: quote(fold(data, width)),
}


def assert_same_or_warned_of(file, wrap, widths):
    clean = read_dump(file.read_bytes())
    for width in widths:
        try:
            reading = read_dump(wrap(file.read_bytes(), width))
        except Unreadable as problem:
            assert "wrapped" in str(problem), width
        else:
            assert reading == clean or "wrapped" in reading.warnings[0], width
            assert [item.repo for item in reading.items] == [clean.items[0].repo], width


@each_sample
@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_a_wrapped_dump_gives_the_same_item_or_names_the_cause(file, wrap):
    assert_same_or_warned_of(file, wrap, (*range(5, 240, 13), 72, 80, 100, 194, 2500))


@pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)
def test_so_does_a_wrapped_dump_of_a_real_page(corpus, wrap):
    for file in corpus.glob("pages/*.txt"):
        assert_same_or_warned_of(file, wrap, (72, 103, 120, 137, 171, 2500))


def test_lines_that_were_filled_are_noticed_though_each_has_a_url():
    header, _, links = LINKS.partition("Links:\n")
    moved_up = re.sub(r"(?m)\n(Jan|Feb|Dec|Please|leofang) ?", r" \1\n", links)
    with pytest.raises(Unreadable, match="wrapped"):
        read_dump(f"{header}Links:\n{moved_up}".encode())


@each_sample
@pytest.mark.parametrize("wrap", [fold, fold_at_spaces])
@pytest.mark.parametrize("width", [80, 100, 120])
def test_a_dump_cut_at_a_usual_width_is_recovered(file, wrap, width):
    assert read_dump(wrap(file.read_bytes(), width)) == read_dump(file.read_bytes())


@each_sample
@pytest.mark.parametrize("marks", [b"> ", b">", b"> > ", b">> "])
def test_a_dump_quoted_in_a_mail_is_recovered(file, marks):
    mail = b"On Monday, Ana wrote:\n" + quote(file.read_bytes(), marks) + b"\n\nThanks!\n"
    assert read_dump(mail) == read_dump(file.read_bytes())


def as_table(text, cell_gap="</td>\n  <td>"):
    rows = []
    for line in text.partition("Links:")[2].split("\n"):
        if link := split_link(line):
            url = html.escape(link.url)
            rows.append(f'<tr><td>{html.escape(link.text)}{cell_gap}<a href="{url}">{url}</a></td></tr>')
    header = "".join(f"<p>{html.escape(line)}</p>\n" for line in text.partition("Links:")[0].split("\n"))
    return f"{header}<h2>Links:</h2><table>{''.join(rows)}</table>"


def page(body):
    return f"<!DOCTYPE html><html><head><title>Saved</title></head><body>{body}</body></html>".encode()


@each_sample
@pytest.mark.parametrize(
    "markup",
    [
        lambda text: f"<pre>{html.escape(text)}</pre>",
        lambda text: html.escape(text).replace("\n", "<br>\n"),
        as_table,
    ],
    ids=["pre", "br", "table"],
)
def test_a_dump_saved_as_html_is_recovered(file, markup):
    assert read_dump(page(markup(file.read_text("utf-8")))) == read_dump(file.read_bytes())


@pytest.mark.parametrize(
    "body", [as_table(LINKS, "<br>"), f"<p>{html.escape(LINKS)}</p>"], ids=["split", "run on"]
)
def test_html_that_loses_the_lines_is_named_as_the_cause(body):
    (warning,) = warnings_for(**{"dump.html": page(body)})
    assert "saved as HTML" in warning


def test_one_broken_line_is_quoted_in_a_warning():
    (warning,) = warnings_for(**{"dump.txt": LINKS.replace("#event-", "#ev\nent-", 1)})
    assert "wrapped or edited: the line “ent-" in warning


def test_a_dump_cut_off_in_its_repositorys_name_invents_none():
    with pytest.raises(Unreadable, match="cut off"):
        read_dump(LINKS[: LINKS.index("-python")].encode())

import json

import pytest
from dumps import load, load_one, pull
from read.samples import BACKUP, LINKS

from pullbook.read.files.decoding import decode

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16, big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16 without its mark": lambda text: text.encode("utf-16-le"),
    "utf-16, big-endian, without its mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "more blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "no blank lines": lambda text: "\n".join(line.rstrip() for line in text.split("\n") if line).encode(),
    "in a Markdown fence": lambda text: f"```json\n{text}\n```\n".encode(),
}


@pytest.mark.parametrize("text", [LINKS, BACKUP], ids=["link dump", "json"])
@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_dump_reads_the_same_however_it_was_saved(text, save):
    assert load(**{"any name.png": save(text)}) == load(text)


@pytest.mark.parametrize(
    "text",
    [
        'title = "CaféCafé"',
        "©®",
        "½ × ¾",
        "Ã©" * 400,
        '["@ana\u200b"]',
        '<meta charset="cp1252">é',
        "\x1b[1m{",
    ],
)
def test_valid_utf8_is_read_as_such_however_odd_it_looks(text):
    assert decode(text.encode()) == decode(text.encode("utf-8-sig")) == text


def test_a_link_dumps_header_may_have_no_break_spaces():
    copied = LINKS.replace("Open Graph Description: ", "Open\xa0Graph\xa0Description:\xa0")
    assert load_one(copied)["body"] == load_one(LINKS)["body"] != ""


def test_a_cut_off_list_gives_up_its_whole_entries():
    assert [record["number"] for record in load(json.dumps([pull(1), pull(2), pull(3)])[:-50])] == [1, 2]


def test_half_an_emoji_is_replaced():
    assert load_one(pull(1, title="a\ud83db"))["title"] == "a\ufffdb"

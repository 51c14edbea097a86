import json

import pytest
from dumps import load, load_one, pull
from read.samples import BACKUP, LINKS

SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "more blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "no blank lines": lambda text: "\n".join(line.rstrip() for line in text.split("\n") if line).encode(),
    "in a Markdown fence": lambda text: f"```json\n{text}\n```\n".encode(),
}


@pytest.mark.parametrize("text", [LINKS, BACKUP], ids=["link dump", "json"])
@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_dump_reads_the_same_however_it_was_saved(text, save):
    assert load(**{"any name.png": save(text)}) == load(text)


def test_a_cut_off_list_gives_up_its_whole_entries():
    assert [record["number"] for record in load(json.dumps([pull(1), pull(2), pull(3)])[:-50])] == [1, 2]


def test_half_an_emoji_is_replaced():
    assert load_one(pull(1, title="a\ud83db"))["title"] == "a\ufffdb"

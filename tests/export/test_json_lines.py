import json

import pytest

from pullbook.export.records import json_lines


@pytest.mark.parametrize("character", ["\n", "\x1b", "\x7f", "\x85", "\x9b", "\u2028", "\u2029"])
def test_a_record_is_one_printable_line_that_reads_back_the_same(character):
    record = {"title": f"a{character}b"}
    [line] = json_lines([record])
    assert line.decode().removesuffix("\n").isprintable()
    assert json.loads(line) == record

import msgspec

from pullbook.render.search.document import Searchable
from pullbook.render.search.inversion import invert


def test_each_term_gets_the_marks_of_its_segments_in_the_shard_of_its_first_letters():
    items = [
        Searchable(segments=[b"Gear", b"a gap"], merge_commit="ABC1234", commits=["abd5678"], paths=[]),
        Searchable(segments=[b"gear gear", b""], merge_commit=None, commits=[], paths=["src/gear.c"]),
    ]
    shards = msgspec.msgpack.decode(invert(([msgspec.msgpack.encode(item) for item in items], 8)))
    assert {name: lines.decode() for name, lines in shards.items()} == {
        "23-0": "a\t\u0101",
        "29-1": "gap\t\u0101",
        "29-5": "gear\t\u0100\u0102",
        "sha-a": "abc1234\t\u0100\nabd5678\t\u0101",
        "path": "src/gear.c\t\u0102",
    }

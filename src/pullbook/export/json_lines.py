"""Records as JSON, one to a line."""

from collections.abc import Iterable, Iterator

import msgspec

from pullbook.export.records import ExportRecord

# JSON allows these unescaped, but terminals take some for commands, and some readers for line ends.
_DELETE_AND_C1_CONTROLS = range(0x7F, 0xA0)
_LINE_AND_PARAGRAPH_SEPARATORS = (0x2028, 0x2029)
_ESCAPES = {code: f"\\u{code:04x}" for code in (*_DELETE_AND_C1_CONTROLS, *_LINE_AND_PARAGRAPH_SEPARATORS)}


def json_lines(records: Iterable[ExportRecord]) -> Iterator[bytes]:
    for record in records:
        line = msgspec.json.encode(record)
        if not line.isascii() or b"\x7f" in line:
            line = line.decode().translate(_ESCAPES).encode()
        yield line + b"\n"

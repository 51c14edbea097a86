"""Takes a compressed file or an archive, and gives the files in it, one at a time.

Nothing is unpacked to disk, and there is a limit to how far an archive may expand, as a small one can hold
more than fits in memory.
"""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple

from pullbook import limits
from pullbook.errors import Unreadable
from pullbook.read.files.finding import is_passed_over, plain_name

HEAD_BYTES = 512
TOO_LARGE = f"it is larger than {limits.FILE_BYTES // 2**20} MB. Split it into smaller files"

_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    b"BZh": bz2.open,
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_ENCRYPTED = 1  # among the flags of a zip member
_ZSTANDARD = b"\x28\xb5\x2f\xfd"
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, OSError, ValueError)
_REFUSALS = (RuntimeError, OverflowError)  # zipfile: a password, an unknown method


class Member(NamedTuple):
    name: str  # empty for the archive itself, as when a single file was compressed
    content: bytes | Unreadable


class _Allowance:
    """How many more bytes an archive may expand to."""

    def __init__(self, archive_bytes: int) -> None:
        self.left = max(archive_bytes * limits.EXPANSION_RATIO, limits.EXPANSION_FLOOR_BYTES)

    def spend(self, count: int) -> None:
        self.left -= count
        if self.left < 0:
            raise Unreadable(
                f"it expands to over {limits.EXPANSION_RATIO} times its size, so reading stopped. "
                "Unpack it yourself if you trust it"
            )


class _Metered(io.RawIOBase):
    """Counts what is decompressed, and refuses the huge reads that a tar header can ask for."""

    def __init__(self, stream: IO[bytes], allowance: _Allowance) -> None:
        self._stream = stream
        self._allowance = allowance

    def read(self, size: int = -1, /) -> bytes:
        if not 0 <= size <= limits.FILE_BYTES:
            raise Unreadable(TOO_LARGE)
        self._allowance.spend(size)
        return self._stream.read(size)

    def tell(self) -> int:
        return self._stream.tell()

    def seek(self, offset: int, whence: int = 0, /) -> int:
        if offset < self.tell():
            raise tarfile.ReadError("a member lies before its header")
        self._allowance.spend(offset - self.tell())
        return self._stream.seek(offset)


def is_archive(head: bytes) -> bool:
    return head.startswith((*_COMPRESSIONS, *_ZIP, _ZSTANDARD)) or _is_tar(head)


def _is_tar(head: bytes) -> bool:
    has_mark = head[257:263] in (b"ustar\0", b"ustar ")
    return has_mark and b"\0" in head[:257]  # a text could have that word there, but no null byte


def members(stream: IO[bytes], size: int) -> Iterator[Member]:
    """The files in an archive and in the archives inside it. Damage ends the list with an error."""
    try:
        yield from _members(stream, _Allowance(size), depth=1)
    except Unreadable as refusal:
        yield Member("", refusal)


def _members(stream: IO[bytes], allowance: _Allowance, depth: int) -> Iterator[Member]:
    try:
        for member in _unpack(stream, allowance):
            if isinstance(member.content, Unreadable) or not is_archive(member.content[:HEAD_BYTES]):
                yield member
            elif depth == limits.ARCHIVE_DEPTH:
                refusal = Unreadable(f"archives are nested over {depth} deep here. Unpack the outer one")
                yield Member(member.name, refusal)
            else:
                for inner in _members(io.BytesIO(member.content), allowance, depth + 1):
                    name = "/".join(filter(None, (member.name, inner.name)))
                    yield Member(name, inner.content)
    except (*_DAMAGE, *_REFUSALS):
        cause = "this archive is damaged or cut off; what comes before was read"
        yield Member("", Unreadable(f"{cause}. Download or pack it again"))


def _unpack(stream: IO[bytes], allowance: _Allowance) -> Iterator[Member]:
    head = stream.read(HEAD_BYTES)
    stream.seek(0)
    if head.startswith(_ZSTANDARD):
        remedy = "Unpack it, or pack it as .tar.gz, .tar.xz or .zip"
        yield Member("", Unreadable(f"it is compressed with Zstandard. {remedy}"))
        return
    if head.startswith(_ZIP):
        yield from _zip_members(stream, allowance)
        return
    for mark, decompress in _COMPRESSIONS.items():
        if head.startswith(mark):
            stream = decompress(stream)
    head = stream.read(HEAD_BYTES)
    stream.seek(0)
    if _is_tar(head):
        yield from _tar_members(_Metered(stream, allowance), allowance)
    else:
        yield Member("", _read_within_limits(stream, allowance))


def _read_within_limits(stream: IO[bytes], allowance: _Allowance) -> bytes | Unreadable:
    whole = io.BytesIO()
    while block := stream.read(2**20):
        allowance.spend(len(block))
        whole.write(block)
        if whole.tell() > limits.FILE_BYTES:
            return Unreadable(TOO_LARGE)
    return whole.getvalue()


def _zip_members(stream: IO[bytes], allowance: _Allowance) -> Iterator[Member]:
    with zipfile.ZipFile(stream) as archive:
        for entry in archive.infolist():
            name = _member_name(entry.filename)
            if entry.filename.endswith("/") or is_passed_over(name):
                continue
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # zipfile expands other methods without a bound.
                refusal = Unreadable("its compression method is not supported. Unpack it, or use plain zip")
                yield Member(name, refusal)
                continue
            try:
                with archive.open(entry) as opened:
                    yield Member(name, _read_within_limits(opened, allowance))
            except (*_DAMAGE, *_REFUSALS):
                cause = "it needs a password" if entry.flag_bits & _ENCRYPTED else "it is damaged"
                yield Member(name, Unreadable(f"{cause}. Unpack the archive yourself, or pack it again"))


def _tar_members(stream: Any, allowance: _Allowance) -> Iterator[Member]:
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for entry in archive:
            name = _member_name(entry.name)
            if not entry.isfile() or is_passed_over(name):
                continue
            if entry.size > limits.FILE_BYTES:
                yield Member(name, Unreadable(TOO_LARGE))
            elif opened := archive.extractfile(entry):
                if entry.issparse():  # its holes take memory, though they never pass through the stream
                    allowance.spend(entry.size)
                yield Member(name, opened.read())


def _member_name(name: str) -> str:
    return plain_name(name).replace("\\", "/").removeprefix("./").lstrip("/")

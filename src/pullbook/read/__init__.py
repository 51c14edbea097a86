"""Finding files, decoding them, and one reader for each format. Raw shapes stop here."""

from pullbook.read.detection import NotADump, read_dump

__all__ = ["NotADump", "read_dump"]

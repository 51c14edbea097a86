"""The hashes that key the store, and that tell whether anything has changed."""

import os
from operator import attrgetter
from typing import IO

import msgspec
import xxhash

encode = msgspec.msgpack.Encoder().encode
_encode_to_hash = msgspec.msgpack.Encoder(enc_hook=attrgetter("version")).encode


def digest(data: bytes) -> str:
    return xxhash.xxh3_128_hexdigest(data)


def digest_of_stream(stream: IO[bytes]) -> str:
    running = xxhash.xxh3_128()
    while block := stream.read(2**20):
        running.update(block)
    return running.hexdigest()


def fingerprint(*values: object) -> str:
    """For an object that is not plain data, its `version` stands. A set has another order in each process."""
    return digest(_encode_to_hash(values))


def signature(status: os.stat_result) -> str:
    """Changes whenever the file does, and costs no reading."""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"

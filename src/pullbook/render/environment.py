"""Sets Jinja up: where templates come from, their filters, and the cache of compiled ones.

Takes the site's settings, and gives an environment that escapes every value and fails on an undefined one.
Import it only when a page must be made, as Jinja is slow to load.
"""

import base64
import hashlib
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from pullbook.code_version import code_version
from pullbook.errors import PullbookError
from pullbook.hashing import fingerprint
from pullbook.render import urls, words
from pullbook.render.outputs import Site
from pullbook.render.template_files import built_in
from pullbook.text import wording
from pullbook.text.direction import CONTROLS, isolated

_URL = re.compile(rf"https?://[^\s{CONTROLS}]*")
_FILTERS = {
    "counted": wording.count,
    "day": words.day,
    "duration": wording.duration,
    "gap": words.gap,
    "hue": words.hue,
    "initials": words.initials,
    "isolated": isolated,
    "listed": wording.listed,
    "moment": words.moment,
    "number": "{:,}".format,
    "person": words.person,
    "sentence": wording.sentence,
    "title_parts": words.title_parts,
}


@lru_cache(maxsize=2)
def environment(site: Site) -> jinja2.Environment:
    made = jinja2.Environment(
        loader=_loader(site.own_templates),
        bytecode_cache=bytecode_cache(),
        autoescape=True,
        finalize=_kept_to_itself,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        optimized=False,
    )
    made.filters.update(_FILTERS, policy_hash=_policy_hash)
    made.globals.update(site=site, urls=urls, words=words)
    return made


def _kept_to_itself(value: object) -> object:
    """Every value that a template prints passes here, so none can turn the text beside it around.

    What is already HTML does not need it, so `|e` prints a text exactly.
    """
    if not isinstance(value, str) or value.isascii() or isinstance(value, Markup) or _URL.fullmatch(value):
        return value
    return isolated(value)


def _policy_hash(script: str) -> str:
    """What a Content-Security-Policy names an inline script by."""
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _loader(own_folder: str | None) -> jinja2.BaseLoader:
    defaults = jinja2.FileSystemLoader(built_in("templates"))
    if not own_folder:
        return defaults
    own = _OwnLoader(own_folder, encoding="utf-8-sig")
    return jinja2.ChoiceLoader([own, defaults, jinja2.PrefixLoader({"default": defaults})])


class _OwnLoader(jinja2.FileSystemLoader):
    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        try:
            return super().get_source(environment, template)
        except UnicodeDecodeError:
            file = Path(self.searchpath[0], template)
            raise PullbookError(f"{file}: this is not text in UTF-8. Save it as UTF-8") from None


def bytecode_cache() -> jinja2.BytecodeCache | None:
    """Keeps compiled templates in Jinja's own folder, which no other user can write to.

    They are code, so they have no place in the dumps' cache, which may come from anywhere.
    """
    try:
        return None if sys.dont_write_bytecode else _CheckedCache()
    except (OSError, RuntimeError):  # Jinja found no safe folder
        return None


class _CheckedCache(jinja2.FileSystemBytecodeCache):
    """Jinja notices an edited template, but would run a damaged file. So each starts with a checksum."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            checksum, _, compiled = self._file(bucket).read_bytes().partition(b"\n")
            if checksum == _checksum(compiled):
                bucket.bytecode_from_string(compiled)

    def dump_bytecode(self, bucket: Bucket) -> None:
        compiled = bucket.bytecode_to_string()
        with suppress(OSError):
            self._file(bucket).write_bytes(_checksum(compiled) + b"\n" + compiled)

    def _file(self, bucket: Bucket) -> Path:
        return Path(self.directory, f"pullbook-{bucket.key}.cache")


def _checksum(compiled: bytes) -> bytes:
    """Covers pullbook's code too, as the environment's options and filters shape what is compiled."""
    return fingerprint(code_version(), compiled).encode()

"""The Jinja environment, and the files that ship beside the code."""

import re
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pullbook.errors import PullbookError
from pullbook.render import charts, urls, words
from pullbook.render.files import Site, SiteFile

if TYPE_CHECKING:
    from jinja2 import Environment

_CODE_SPAN = re.compile(r"(?<!`)(`+)([^`](?:.*?[^`])??)\1(?!`)")
_LONGEST_TITLE = 1024


def shipped(name: str) -> Path:
    """`templates` or `static`: inside the package once installed, at the top level in a checkout."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent.parent / name


def page(path: str, template: str, weight: int = 30_000, /, **values: object) -> SiteFile:
    return SiteFile(path, from_template, (template, values), weight=weight)


def from_template(site: Site, path: str, data: tuple[str, dict[str, Any]], stored: bytes) -> bytes:
    template, values = data
    folder = path.rpartition("/")[0]
    try:
        text = (
            _environment(site)
            .get_template(template)
            .render(values, path=path, href=partial(urls.relative, folder))
        )
    except Exception as error:
        if not site.own_templates:
            raise
        raise PullbookError(_blame(error, site.own_templates, path)) from None
    return text.encode()


def _blame(error: Exception, folder: str, path: str) -> str:
    import traceback

    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename.endswith((".html", ".xml"))
    ]
    own = [frame for frame in frames if Path(frame.filename).resolve().is_relative_to(Path(folder).resolve())]
    where = f"{own[-1].filename}, line {own[-1].lineno}" if own else folder
    if isinstance(error, RecursionError):
        return (
            f'{where}: a template extends itself. Name the default as in {{% extends "default/item.html" %}}'
        )
    return f"{where}: {error} (while making {path}). Correct the template; see docs/settings.md"


def title_parts(title: str | None) -> list[tuple[bool, str]]:
    """Text and code spans in turn, the only markup that GitHub shows in a title."""
    if not title or "`" not in title or len(title) > _LONGEST_TITLE:
        return [(False, title or "Untitled")]
    pieces = _CODE_SPAN.split(title)
    return [(at % 3 == 2, piece) for at, piece in enumerate(pieces) if at % 3 != 1 and piece]


@lru_cache(maxsize=2)
def _environment(site: Site) -> "Environment":
    import jinja2

    defaults = jinja2.FileSystemLoader(shipped("templates"))
    own = [jinja2.FileSystemLoader(site.own_templates, encoding="utf-8-sig")] if site.own_templates else []
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*own, defaults, jinja2.PrefixLoader({"default": defaults})]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals |= {"site": site, "urls": urls, "words": words, "charts": charts}
    environment.filters |= {"day": words.day, "moment": words.moment, "duration": words.duration}
    environment.filters |= {"counted": words.count, "person": words.person, "initials": words.initials}
    environment.filters |= {
        "gap": words.gap,
        "hue": words.hue,
        "title_parts": title_parts,
        "number": "{:,}".format,
    }
    return environment

"""The Jinja environment: autoescaped and strict."""

from collections.abc import MutableMapping
from functools import lru_cache
from types import CodeType
from typing import Any

import jinja2

from pullbook.render import charts, precompiled, urls, words
from pullbook.render.outputs import Site
from pullbook.render.quick_jinja import QuickEnvironment
from pullbook.render.templating import shipped


class _ShippedLoader(jinja2.FileSystemLoader):
    def load(
        self, environment: jinja2.Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> jinja2.Template:
        if name in precompiled.code:
            return jinja2.Template.from_code(environment, precompiled.code[name], globals or {})
        return super().load(environment, name, globals)


@lru_cache(maxsize=2)
def environment(site: Site) -> jinja2.Environment:
    if site.own_templates:  # these get plain Jinja; a test holds the two to the same output
        defaults = jinja2.FileSystemLoader(shipped("templates"))
        own = jinja2.FileSystemLoader(site.own_templates, encoding="utf-8-sig")
        loader = jinja2.ChoiceLoader([own, defaults, jinja2.PrefixLoader({"default": defaults})])
        made = _set_up(jinja2.Environment, loader)
    else:
        made = _set_up(QuickEnvironment, _ShippedLoader(shipped("templates")))
    made.globals |= {"site": site, "urls": urls, "words": words, "charts": charts}
    return made


def compiled_templates() -> dict[str, CodeType]:
    loader = jinja2.FileSystemLoader(shipped("templates"))
    made = _set_up(QuickEnvironment, loader)
    sources = {name: loader.get_source(made, name) for name in made.list_templates(("html", "xml"))}
    return {name: made.compile(text, name, file) for name, (text, file, _) in sources.items()}


def _set_up(kind: type[jinja2.Environment], loader: jinja2.BaseLoader) -> jinja2.Environment:
    made = kind(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        optimized=False,
    )
    made.filters |= {"day": words.day, "moment": words.moment, "duration": words.duration, "gap": words.gap}
    made.filters |= {"counted": words.count, "person": words.person, "initials": words.initials}
    made.filters |= {"hue": words.hue, "title_parts": words.title_parts, "number": "{:,}".format}
    return made

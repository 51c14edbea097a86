"""The Jinja environment: autoescaped, strict, and tuned where a profile shows that Jinja spends its time."""

from functools import lru_cache
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup, escape

from pullbook.render import charts, urls, words
from pullbook.render.files import Site
from pullbook.render.templating import shipped


def _escaped(value: Any) -> str:
    """`escape` without its cost of making a Markup for text that goes straight into the page."""
    if type(value) is str:
        if "&" in value or "<" in value or ">" in value or '"' in value or "'" in value:
            return escape(value)
        return value
    return value if type(value) is Markup else escape(value)


class _Generator(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("escape = environment.escaped")


class _Environment(jinja2.Environment):
    code_generator_class = _Generator
    escaped = staticmethod(_escaped)


@lru_cache(maxsize=2)
def environment(site: Site) -> jinja2.Environment:
    defaults = jinja2.FileSystemLoader(shipped("templates"))
    own = [jinja2.FileSystemLoader(site.own_templates, encoding="utf-8-sig")] if site.own_templates else []
    # Users' templates get plain Jinja. A test holds the two to the same output.
    made = (jinja2.Environment if own else _Environment)(
        loader=jinja2.ChoiceLoader([*own, defaults, jinja2.PrefixLoader({"default": defaults})]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        optimized=False,
    )
    if not own:
        made.getattr = getattr  # type: ignore[method-assign, assignment]
    made.globals |= {"site": site, "urls": urls, "words": words, "charts": charts}
    made.filters |= {"day": words.day, "moment": words.moment, "duration": words.duration, "gap": words.gap}
    made.filters |= {"counted": words.count, "person": words.person, "initials": words.initials}
    made.filters |= {"hue": words.hue, "title_parts": words.title_parts, "number": "{:,}".format}
    return made

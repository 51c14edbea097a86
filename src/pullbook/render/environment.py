"""The Jinja environment: autoescaped, strict, and tuned where a profile shows that Jinja spends its time."""

import re
from functools import lru_cache, partial
from types import BuiltinFunctionType, FunctionType
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context
from markupsafe import Markup, escape

from pullbook.render import charts, urls, words
from pullbook.render.files import Site
from pullbook.render.templating import shipped

_needs_escaping = re.compile("[&<>\"']").search
_PLAIN_CALLABLES = (partial, FunctionType, BuiltinFunctionType)
_JINJAS_OWN_OPTIONS = {"_loop_vars", "_block_vars"}


def _escaped(value: Any) -> str:
    """`escape` without its cost of making a Markup for text that goes straight into the page."""
    if type(value) is str:
        return escape(value) if _needs_escaping(value) else value
    return value if type(value) is Markup else escape(value)


class _Generator(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("escape = environment.escaped")


class _Context(Context):
    def call(self, function: Any, /, *arguments: Any, **options: Any) -> Any:
        """Our own functions need none of Jinja's checks."""
        if type(function) in _PLAIN_CALLABLES and options.keys() <= _JINJAS_OWN_OPTIONS:
            return function(*arguments)
        return super().call(function, *arguments, **options)


class _Environment(jinja2.Environment):
    context_class = _Context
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

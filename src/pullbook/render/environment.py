"""The Jinja environment: autoescaped and strict."""

from functools import lru_cache

import jinja2

from pullbook.render import charts, urls, words
from pullbook.render.files import Site
from pullbook.render.quick_jinja import QuickEnvironment
from pullbook.render.templating import shipped


@lru_cache(maxsize=2)
def environment(site: Site) -> jinja2.Environment:
    defaults = jinja2.FileSystemLoader(shipped("templates"))
    own = [jinja2.FileSystemLoader(site.own_templates, encoding="utf-8-sig")] if site.own_templates else []
    # Users' templates get plain Jinja. A test holds the two to the same output.
    made = (jinja2.Environment if own else QuickEnvironment)(
        loader=jinja2.ChoiceLoader([*own, defaults, jinja2.PrefixLoader({"default": defaults})]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        optimized=False,
    )
    made.globals |= {"site": site, "urls": urls, "words": words, "charts": charts}
    made.filters |= {"day": words.day, "moment": words.moment, "duration": words.duration, "gap": words.gap}
    made.filters |= {"counted": words.count, "person": words.person, "initials": words.initials}
    made.filters |= {"hue": words.hue, "title_parts": words.title_parts, "number": "{:,}".format}
    return made

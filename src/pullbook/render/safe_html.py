"""The one way for HTML to get past the templates' escaping.

Takes what render/markdown/ returned, and gives markup that Jinja prints as it is. Having one place, and a
type for its input, makes it easy to check that text from a dump stays text.
"""

from typing import NewType

from markupsafe import Markup

# What render/markdown/ returns. It is a plain string when stored, and a template escapes it like any other.
SanitisedHtml = NewType("SanitisedHtml", str)


def mark_safe(html: SanitisedHtml) -> Markup:
    return Markup(html)

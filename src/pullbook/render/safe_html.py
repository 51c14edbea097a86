"""The one way for HTML to get past the templates' escaping."""

from typing import NewType

from markupsafe import Markup

# What render/markdown/ returns. It is a plain string when stored, and a template escapes it like any other.
SanitisedHtml = NewType("SanitisedHtml", str)


def mark_safe(html: SanitisedHtml) -> Markup:
    return Markup(html)

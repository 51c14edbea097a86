"""Typesets math as MathML, which browsers draw without a script.

Takes the LaTeX of a formula, and gives markup that still has to pass the sanitiser. A formula that cannot be
typeset faithfully, or would be too much work, gives None, and is then shown as it was written.
"""

import re
from html import unescape
from xml.etree.ElementTree import Element, SubElement, tostring

from pullbook.render.markdown.sanitiser import MATH_TAGS

_LONGEST = 2000  # characters
_DEEPEST = 40  # elements within each other
# Macros that call each other can make a short formula grow without end.
_DEFINES_MACRO = re.compile(r"\\(?:def|let|(?:re)?new(?:command|environment))")
_COMMAND = re.compile(r"\\[A-Za-z]")
_CHARACTER_REFERENCE = re.compile("&#x[0-9A-Fa-f]{1,6};")  # how the library writes a symbol


def typeset(latex: str, is_block: bool) -> str | None:
    if len(latex) > _LONGEST or _DEFINES_MACRO.search(latex):
        return None
    known = latex.replace("{aligned}", "{align*}")  # the library has it under that name only
    formula = _converted(known, is_block)
    if formula is not None and formula.find("mspace[@linebreak]") is not None:
        # Browsers ignore a line break, and would run two equations together.
        formula = _converted(rf"\begin{{matrix}}{known}\end{{matrix}}", is_block)
    if formula is None or not _is_faithful(formula):
        return None
    # The library's own way to a string would let `\text{<script>}` through as markup.
    for element in formula.iter():
        element.text = _CHARACTER_REFERENCE.sub(lambda found: unescape(found[0]), element.text or "")
    math = Element("math", display="block" if is_block else "inline")
    semantics = SubElement(math, "semantics")
    semantics.append(formula)
    SubElement(semantics, "annotation", encoding="application/x-tex").text = latex
    return tostring(math, encoding="unicode", short_empty_elements=False)


def _converted(latex: str, is_block: bool) -> Element | None:
    from latex2mathml.converter import convert_to_element  # slow to import, and most texts have no math

    try:
        return convert_to_element(latex, display="block" if is_block else "inline")[0]
    except Exception:  # its errors share no base class, and bad LaTeX raises Python's own too
        return None


def _is_faithful(element: Element, depth: int = 0) -> bool:
    """False if the library left a command that it does not know, or the sanitiser would remove a part.

    A brace as a variable is one that the library failed to pair, as it does in `\\text{a {b} c}`.
    """
    return (
        depth < _DEEPEST
        and element.tag in MATH_TAGS
        and not {"href", "linebreak"} & element.attrib.keys()
        and not _COMMAND.search(element.text or "")
        and not (element.tag == "mi" and element.text == "}")
        and (element.tag != "mfrac" or len(element) == 2)
        and all(_is_faithful(child, depth + 1) for child in element)
    )

"""Takes the HTML of a comment, and gives its Markdown. `to_markdown` is the way in.

This writes paragraphs, lists, quotes, code, tables, and the blocks that GitHub adds to Markdown.
"""

import re
from itertools import groupby

from pullbook.read.formats.saved_page import dom
from pullbook.read.formats.saved_page.dom import Node, attr, first, has_class, select
from pullbook.read.formats.saved_page.markdown import markup
from pullbook.read.formats.saved_page.markdown.inline import (
    escape_text,
    footnote_name,
    longest_backtick_run,
    one_line,
    paragraph,
)
from pullbook.read.formats.saved_page.markdown.markup import (
    BLOCK_TAGS,
    DEEPEST,
    INLINE_TAGS,
    as_html,
    inner_html,
    is_control,
    start_tag,
    without_tokens,
)
from pullbook.read.formats.saved_page.page import SavedPage

_ANY_BLOCK = ", ".join(sorted(BLOCK_TAGS))
_SCOPE = re.compile(r"\bhighlight-(?:source|text)-([\w+#.-]+)")
# Highlighted code names its grammar, not the word that the author typed.
_LANGUAGES = {
    "c++": "cpp",
    "cs": "csharp",
    "html-basic": "html",
    "html-php": "php",
    "html-vue": "vue",
    "html-markdown": "markdown",
    "gfm": "markdown",
    "shell-session": "console",
    "python-console": "pycon",
    "python-traceback": "pytb",
    "css-scss": "scss",
    "js-jsx": "jsx",
    "tex-latex": "latex",
}
_LIST_START = re.compile(r"(?:-|1\.) ")
_ALERT_CLASS = re.compile(r"\bmarkdown-alert-(note|tip|important|warning|caution)\b")
_ALIGNMENT_MARKS = {"left": ":--", "center": ":-:", "right": "--:"}


def to_markdown(page: SavedPage, body: Node) -> str:
    return without_tokens("\n\n".join(blocks(page, body, 0)), page.host)


def blocks(page: SavedPage, parent: Node, depth: int, skip_tag: str = "") -> list[str]:
    """The Markdown of each block among the parent's children."""
    if depth > DEEPEST:
        return [escape_text(parent.text()).strip()]
    nodes = [
        node
        for node in dom.children(parent)
        if node.is_text_node or not (is_control(node) or node.tag == skip_tag)
    ]
    found: list[str] = []
    for is_block, run in groupby(nodes, _is_block):
        if is_block:
            for node in run:
                found += _block(page, node, depth + 1)
        else:
            found.append(paragraph(page, list(run), depth))
    return [block for block in found if block]


def _is_block(node: Node) -> bool:
    """Whether the node is a block element or holds one."""
    return node.is_element_node and first(node, _ANY_BLOCK) is not None


def _content(page: SavedPage, node: Node, depth: int) -> str:
    return "\n\n".join(blocks(page, node, depth))


def _block(page: SavedPage, node: Node, depth: int) -> list[str]:
    tag = node.tag or ""
    if special := _github_block(page, node, depth):
        return special
    if tag == "pre":
        has_markup = first(node, "a, b, strong, em")  # a fence could not keep it
        return [as_html(page, node, depth) if has_markup else _code(node)]
    if tag in ("ul", "ol"):
        return _list(page, node, depth)
    if tag == "blockquote":
        return [_quote(_content(page, node, depth))]
    if tag == "hr":
        in_list = node.parent and node.parent.tag == "li"  # where "- ---" would be one long rule
        return ["***" if in_list else "---"]
    if tag == "table":
        return [_table(page, node, depth) or as_html(page, node, depth)]
    if tag == "details":
        return _details(page, node, depth)
    if attr(node, "align") or tag in ("dl", "dt", "dd", "a") or tag in INLINE_TAGS:
        return [start_tag(page, node), *blocks(page, node, depth), f"</{tag}>"]
    if re.fullmatch("h[1-6]", tag):
        return [_heading(int(tag[1]), one_line(page, node, depth))]
    return blocks(page, node, depth)


def _heading(level: int, text: str) -> str:
    text = re.sub(r" (?=#{1,99}$)", r" \\", text)  # Markdown drops the #s that end a heading
    return f"{'#' * level} {text}"


def _details(page: SavedPage, node: Node, depth: int) -> list[str]:
    opening = start_tag(page, node)
    if summary := next((child for child in dom.elements(node) if child.tag == "summary"), None):
        opening += f"\n<summary>{inner_html(page, summary, depth).strip()}</summary>"
    return [opening, *blocks(page, node, depth, skip_tag="summary"), "</details>"]


def _github_block(page: SavedPage, node: Node, depth: int) -> list[str] | None:
    """None unless the node is a suggestion, alert, list of footnotes, diagram, permalink or video."""
    if has_class(node, "js-suggested-changes-blob"):
        added = [cell.text().strip("\n") + "\n" for cell in select(node, "td.blob-code-addition")]
        return [_fence("".join(added), "suggestion")]
    if alert := _ALERT_CLASS.search(attr(node, "class")):
        return [_quote(f"[!{alert[1].upper()}]\n{_content(page, node, depth)}")]
    if has_class(node, "footnotes"):
        notes = [note for group in dom.elements(node) if group.tag == "ol" for note in dom.elements(group)]
        return [_footnote(page, note, depth) for note in notes]
    if has_class(node, "js-render-needs-enrichment") and (diagram := first(node, "pre")):
        return [_fence(diagram.text(), attr(diagram, "lang") or attr(node, "data-type"))]
    if has_class(node, "Box") and first(node, ".blob-wrapper-embedded"):  # a permalink, shown as its lines
        return [page.target(first(node, "a[href]"))]
    if node.tag == "details" and has_class(node, "details-reset") and (video := first(node, "video")):
        return [markup.source(page, video) or "(video)"]
    return None


def _footnote(page: SavedPage, note: Node, depth: int) -> str:
    name = footnote_name(attr(note, "id"))
    return _hang(f"[^{name}]: ", _content(page, note, depth), indent=4)


def _code(pre: Node) -> str:
    scope = _SCOPE.search(attr(pre.parent, "class"))
    language = _LANGUAGES.get(scope[1], scope[1]) if scope else attr(pre, "lang")
    return _fence(pre.text(), language)


def _fence(code: str, language: str) -> str:
    ticks = "`" * max(3, longest_backtick_run(code) + 1)
    language = re.sub(r"[^A-Za-z0-9_+#.-]", "", language)
    if code and not code.endswith("\n"):
        code += "\n"
    return f"{ticks}{language}\n{code}{ticks}"


def _quote(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def _hang(marker: str, text: str, indent: int) -> str:
    """The text with the marker before its first line, and its other lines indented."""
    head, *rest = text.split("\n")
    indented = [" " * indent + line if line else "" for line in rest]
    return "\n".join([(marker + head).rstrip(), *indented])


def _list(page: SavedPage, node: Node, depth: int) -> list[str]:
    entries: list[Node] = []
    for child in dom.elements(node):
        entries += _drawn_tasks(child) or [child]
    loose = any(child.tag == "p" for entry in entries for child in dom.elements(entry))
    start = dom.number(attr(node, "start")[:8])
    written = []
    for number, entry in enumerate(entries, 1 if start is None else start):
        marker = f"{number}. " if node.tag == "ol" else "- "
        written.append(_hang(marker, _list_entry(page, entry, depth + 1, loose), len(marker)))
    text = ("\n\n" if loose else "\n").join(written)
    # Without something between them, two lists would run into one.
    return ["<!-- -->", text] if _follows_its_like(node) else [text]


def _list_entry(page: SavedPage, entry: Node, depth: int, loose: bool) -> str:
    is_bare_sublist = entry.tag in ("ul", "ol")
    parts = _block(page, entry, depth) if is_bare_sublist else blocks(page, entry, depth)
    text = "".join(_break_before(part, loose) + part for part in parts).lstrip("\n")
    if box := _checkbox(entry):
        mark = "x" if "checked" in box.attributes else " "
        return f"[{mark}] {text}"
    return text


def _follows_its_like(node: Node) -> bool:
    before = node.prev
    if before and before.is_empty_text_node:
        before = before.prev
    return before is not None and before.tag == node.tag


def _drawn_tasks(entry: Node) -> list[Node]:
    """The newer pages redraw a task list as rows that can be dragged."""
    return select(entry, '[id^="checkbox-item-"]') if has_class(entry, "base-task-list-item") else []


def _checkbox(entry: Node) -> Node | None:
    """A task's own checkbox is among its first elements, or in a paragraph that is."""
    leading = dom.elements(entry)[:3]
    in_paragraphs = [inner for child in leading if child.tag == "p" for inner in dom.elements(child)]
    return next((node for node in leading + in_paragraphs if node.tag == "input"), None)


def _break_before(part: str, loose: bool) -> str:
    """A blank line inside an entry would space out the whole list, so it is left out where it can be."""
    can_follow_text = _LIST_START.match(part) or part.startswith(("```", ">"))
    return "\n" if can_follow_text and not loose else "\n\n"


def _table(page: SavedPage, table: Node, depth: int) -> str | None:
    """None unless it is a plain grid under one row of headings."""
    grid = [dom.elements(row) for group in dom.elements(table) for row in dom.elements(group)]
    if first(table, "[colspan], [rowspan], caption") or not _is_plain_grid(grid):
        return None
    headings, *body = ([one_line(page, cell, depth).replace("|", "\\|") for cell in row] for row in grid)
    alignments = [_ALIGNMENT_MARKS.get(attr(cell, "align"), "---") for cell in grid[0]]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headings, alignments, *body))


def _is_plain_grid(grid: list[list[Node]]) -> bool:
    if not grid or not grid[0]:
        return False
    for position, row in enumerate(grid):
        wanted = "th" if position == 0 else "td"
        if len(row) != len(grid[0]) or any(cell.tag != wanted for cell in row):
            return False
        if any(_is_block(child) for cell in row for child in dom.elements(cell)):
            return False
    return True

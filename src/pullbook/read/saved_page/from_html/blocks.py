"""Paragraphs, lists, quotes, code, tables, and the blocks that GitHub adds to Markdown."""

import re
from itertools import groupby

from pullbook.read.saved_page import dom
from pullbook.read.saved_page.dom import Node, attr, first, has_class, select
from pullbook.read.saved_page.from_html import media
from pullbook.read.saved_page.from_html.inline import escape_text, footnote_name, one_line, paragraph
from pullbook.read.saved_page.from_html.markup import (
    BLOCK_TAGS,
    DEEPEST,
    INLINE_TAGS,
    as_html,
    inner_html,
    is_control,
    start_tag,
)
from pullbook.read.saved_page.page import Page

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


def blocks(page: Page, parent: Node, depth: int, skip: str = "") -> list[str]:
    if depth > DEEPEST:
        return [escape_text(parent.text()).strip()]
    found: list[str] = []
    nodes = [
        node
        for node in dom.children(parent)
        if node.is_text_node or not (is_control(node) or node.tag == skip)
    ]
    for is_block, run in groupby(nodes, _is_block):
        if not is_block:
            found += filter(None, [paragraph(page, list(run), depth)])
            continue
        for node in run:
            found += filter(None, _block(page, node, depth + 1))
    return found


def _is_block(node: Node) -> bool:
    return node.is_element_node and first(node, _ANY_BLOCK) is not None


def _block(page: Page, node: Node, depth: int) -> list[str]:
    tag = node.tag or ""
    if special := _github_block(page, node, depth):
        return special
    if tag == "pre":
        return [as_html(page, node, depth) if first(node, "a, b, strong, em") else _code(node)]
    if tag in ("ul", "ol"):
        return _list(page, node, depth)
    if tag == "blockquote":
        return [_quote("\n\n".join(blocks(page, node, depth)))]
    if tag == "hr":
        return ["***" if node.parent and node.parent.tag == "li" else "---"]
    if tag == "table":
        return [_table(page, node, depth) or as_html(page, node, depth)]
    if tag == "details":
        summary = next((child for child in dom.elements(node) if child.tag == "summary"), None)
        title = f"\n<summary>{inner_html(page, summary, depth).strip()}</summary>" if summary else ""
        return [start_tag(page, node) + title, *blocks(page, node, depth, skip="summary"), "</details>"]
    if attr(node, "align") or tag in ("dl", "dt", "dd", "a") or tag in INLINE_TAGS:
        return [start_tag(page, node), *blocks(page, node, depth), f"</{tag}>"]
    if re.fullmatch("h[1-6]", tag):
        return [f"{'#' * int(tag[1])} " + re.sub(r" (?=#{1,99}$)", r" \\", one_line(page, node, depth))]
    return blocks(page, node, depth)


def _github_block(page: Page, node: Node, depth: int) -> list[str] | None:
    if has_class(node, "js-suggested-changes-blob"):
        added = [cell.text().strip("\n") + "\n" for cell in select(node, "td.blob-code-addition")]
        return [_fence("".join(added), "suggestion")]
    if alert := re.search(r"\bmarkdown-alert-(note|tip|important|warning|caution)\b", attr(node, "class")):
        return [_quote(f"[!{alert[1].upper()}]\n" + "\n\n".join(blocks(page, node, depth)))]
    if has_class(node, "footnotes"):
        notes = [note for group in dom.elements(node) if group.tag == "ol" for note in dom.elements(group)]
        return [
            _hang(f"[^{footnote_name(attr(note, 'id'))}]: ", "\n\n".join(blocks(page, note, depth)), 4)
            for note in notes
        ]
    if has_class(node, "js-render-needs-enrichment") and (diagram := first(node, "pre")):
        return [_fence(diagram.text(), attr(diagram, "lang") or attr(node, "data-type"))]
    if has_class(node, "Box") and first(node, ".blob-wrapper-embedded"):  # a permalink, shown as its lines
        return [page.target(first(node, "a[href]"))]
    if node.tag == "details" and has_class(node, "details-reset") and (video := first(node, "video")):
        return [media.source(page, video) or "(video)"]
    return None


def _code(pre: Node) -> str:
    scope = _SCOPE.search(attr(pre.parent, "class"))
    language = _LANGUAGES.get(scope[1], scope[1]) if scope else attr(pre, "lang")
    return _fence(pre.text(), language)


def _fence(code: str, language: str) -> str:
    ticks = "`" * max(3, max(map(len, re.findall("`+", code)), default=0) + 1)
    ending = "\n" if code and not code.endswith("\n") else ""
    return f"{ticks}{re.sub(r'[^A-Za-z0-9_+#.-]', '', language)}\n{code}{ending}{ticks}"


def _quote(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def _hang(marker: str, text: str, indent: int) -> str:
    head, *rest = text.split("\n")
    return "\n".join([(marker + head).rstrip(), *(" " * indent + line if line else "" for line in rest)])


def _list(page: Page, node: Node, depth: int) -> list[str]:
    entries = [task for entry in dom.elements(node) for task in _drawn_tasks(entry) or [entry]]
    loose = any(child.tag == "p" for entry in entries for child in dom.elements(entry))
    start = dom.number(attr(node, "start")[:8])
    items = []
    for position, entry in enumerate(entries, 1 if start is None else start):
        marker = f"{position}. " if node.tag == "ol" else "- "
        parts = (_block if entry.tag in ("ul", "ol") else blocks)(page, entry, depth + 1)
        text = "".join(_gap(part, loose) + part for part in parts).lstrip("\n")
        if box := _checkbox(entry):
            text = f"[{'x' if 'checked' in box.attributes else ' '}] {text}"
        items.append(_hang(marker, text, len(marker)))
    before = node.prev.prev if node.prev and node.prev.is_empty_text_node else node.prev
    apart = ["<!-- -->"] if before and before.tag == node.tag else []  # two lists would run into one
    return [*apart, ("\n\n" if loose else "\n").join(items)]


def _drawn_tasks(entry: Node) -> list[Node]:
    """The newer pages redraw a task list as rows that can be dragged."""
    return select(entry, '[id^="checkbox-item-"]') if has_class(entry, "base-task-list-item") else []


def _checkbox(entry: Node) -> Node | None:
    own = dom.elements(entry)[:3]
    own += [inner for child in own if child.tag == "p" for inner in dom.elements(child)]
    return next((node for node in own if node.tag == "input"), None)


def _gap(part: str, loose: bool) -> str:
    """A blank line inside an item would space out the whole list."""
    return "\n" if not loose and (_LIST_START.match(part) or part.startswith(("```", ">"))) else "\n\n"


def _table(page: Page, table: Node, depth: int) -> str | None:
    """None unless it is a plain grid under one row of headings."""
    rows = [dom.elements(row) for group in dom.elements(table) for row in dom.elements(group)]
    if not rows or not rows[0] or first(table, "[colspan], [rowspan], caption"):
        return None
    for position, row in enumerate(rows):
        wanted = "td" if position else "th"
        if len(row) != len(rows[0]) or any(cell.tag != wanted for cell in row):
            return None
        if any(_is_block(child) for cell in row for child in dom.elements(cell)):
            return None
    lines = [[one_line(page, cell, depth).replace("|", "\\|") for cell in row] for row in rows]
    rules = {"left": ":--", "center": ":-:", "right": "--:"}
    lines.insert(1, [rules.get(attr(cell, "align"), "---") for cell in rows[0]])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)

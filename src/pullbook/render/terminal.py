"""An item for reading in a terminal: a header and its transcript, wrapped and coloured, or its patch.

Takes the exported item or the patch, and gives the bytes to print. All their escape sequences are rich's:
a control character in a dump is spelled out.
"""

import re
from collections.abc import Iterator
from copy import deepcopy

from markdown_it.token import Token
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import CodeBlock, Markdown, TableElement
from rich.segment import Segment, Segments
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text
from rich.theme import Theme

from pullbook.console import printable
from pullbook.export.records import Exported, ExportRecord
from pullbook.model.items import Item, all_events
from pullbook.render import words
from pullbook.render.transcript import below_the_title

_WIDEST = 110  # longer lines are hard to read
_HUNK_LINES = 6  # a thread is about the end of its hunk, which can be a whole new file
_HTML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
# Only the terminal's own colours and no backgrounds, which suits light and dark ones alike.
_THEME = Theme(
    {
        "markdown.h2": "bold",
        "markdown.h3": "bold blue",
        "markdown.h4": "bold",
        "markdown.block_quote": "none",
        "markdown.code": "cyan",
        "markdown.code_block": "none",
        "markdown.list": "none",
        "markdown.link": "none",
        "markdown.link_url": "blue",
    }
)


class _PlainCodeBlock(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        code = str(self.text).rstrip()
        yield Syntax(code, self.lexer_name, theme=self.theme, word_wrap=True, padding=(0, 0, 0, 2))


class _WholeTable(TableElement):
    """Wraps a long word, which rich would cut."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for part in super().__rich_console__(console, options):
            if isinstance(part, Table):
                for column in part.columns:
                    column.overflow = "fold"
            yield part


class _Conversation(Markdown):
    elements = Markdown.elements | {
        "fence": _PlainCodeBlock,
        "code_block": _PlainCodeBlock,
        "table_open": _WholeTable,
    }

    def __init__(self, markdown: str) -> None:
        # An address is printed, so that a link's text cannot hide where it leads.
        super().__init__(markdown, code_theme="ansi_light", hyperlinks=False)
        self.parsed = list(_as_on_github(self.parsed))


def for_terminal(exported: Exported) -> bytes:
    console = Console(theme=_THEME, markup=False, emoji=False, highlight=False)
    console.width = min(console.width, _WIDEST)
    markdown = "\n\n".join(below_the_title(exported.record, _abridged(exported.item)))
    with console.capture() as captured:
        for part in (*_header(exported.record), _Conversation(printable(markdown))):
            for line in console.render_lines(part, pad=False, new_lines=True):
                # Again, as Markdown can write a control character as an entity.
                console.print(
                    Segments(Segment(printable(each.text), each.style) for each in line), crop=False
                )
    return captured.get().encode(console.encoding, "replace")


def patch_for_terminal(patch: bytes) -> bytes:
    console = Console()
    text = printable(patch.decode(errors="backslashreplace").replace("\r\n", "\n"))
    with console.capture() as captured:
        console.print(Syntax(text, "diff", theme="ansi_light").highlight(text), soft_wrap=True, end="")
    return captured.get().encode(console.encoding, "replace")


def _header(record: ExportRecord) -> Iterator[Text | Table]:
    name = f"{record['repo']}#{record['number']}"
    yield Text.assemble((printable(record["title"] or "Untitled"), "bold"), " ", (name, "dim"))
    state = "deleted" if record.get("deleted") else record["state"]
    mark = " (inferred)" if "state" in record["inferred"] else ""
    colour = words.terminal_colour(state)
    wording = words.STATES.get(state, state.capitalize())
    yield Text.assemble((wording, f"bold {colour}"), f"{mark} ", (record["url"], "blue"))
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    for heading, value in _facts(record).items():
        if value:
            table.add_row(heading, Text(printable(value if isinstance(value, str) else ", ".join(value))))
    yield table
    yield Text()


def _facts(record: ExportRecord) -> dict[str, str | list[str] | None]:
    is_counted = record["additions"] is not None and record["deletions"] is not None
    waiting = record["waiting"] or {}
    facts = {
        "Author": record["author"],
        "Branch": record["base"] and f"{record['head'] or ''} into {record['base']}".strip(),
        "Lines": f"+{record['additions']:,} -{record['deletions']:,}" if is_counted else None,
        "Labels": record["labels"],
        "Milestone": record["milestone"] and record["milestone"]["title"],
        "Reviewers": record["reviewers"],
        "Assignees": record["assignees"],
        "Waiting": waiting.get("reason"),
    }
    for key in ("closes", "released_in", "reverted_by"):
        mark = " (inferred)" if key in record["inferred"] else ""
        facts[key.replace("_", " ").capitalize() + mark] = record[key]
    return facts


def _abridged(item: Item) -> Item:
    """With times as on its page, and only the end of each hunk."""
    item = deepcopy(item)
    for event in all_events(item):
        event.at = words.moment(event.at) or None
        if event.hunk:
            event.hunk = "\n".join(event.hunk.splitlines()[-_HUNK_LINES:])
    return item


def _as_on_github(tokens: list[Token]) -> Iterator[Token]:
    """rich drops HTML with all that it holds, an image's address, and a comment's line breaks and spacing."""
    for position, token in enumerate(tokens):
        is_in_a_comment = token.level == 1 and token.block and token.type not in ("inline", "list_item_open")
        if is_in_a_comment and token.nesting >= 0 and tokens[position - 1].nesting <= 0:
            yield from (Token("paragraph_open", "p", 1), Token("paragraph_close", "p", -1))  # an empty line
        if token.type in ("html_block", "html_inline"):
            if html := _HTML_COMMENT.sub("", token.content).strip():
                yield Token("code_block" if token.block else "code_inline", "code", 0, content=html)
        elif token.type == "softbreak":
            yield Token("hardbreak", "br", 0)
        elif token.type == "image":
            yield Token("text", "", 0, content=f"[{token.content or 'Image'}] ({token.attrs['src']})")
        else:
            token.children = token.children and list(_as_on_github(token.children))
            yield token

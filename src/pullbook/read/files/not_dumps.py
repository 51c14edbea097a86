"""Recognises, by how a text starts, the files that people take for dumps but that cannot be read.

Another tool's export or an error from gh gets a warning with its own remedy. pullbook's own exports are
known too, as they often lie beside the dumps.
"""

import re
from typing import NamedTuple

from pullbook.model.sources import DATABASE_MARK

HOW_TO_DUMP = "Make a dump with `pullbook fetch OWNER/REPO`, or save a pull request's page from a browser"
_FETCH_INSTEAD = "Use `pullbook fetch OWNER/REPO` instead"
_ASK_FOR_LESS = f"GitHub ran out of time, as it often does over `statusCheckRollup`. {_FETCH_INSTEAD}"


class _Export(NamedTuple):
    start: re.Pattern[str]  # only the start counts, as a README can quote any of them
    warning: str


_EXPORTS = (
    _Export(
        # Export of Github issues for [acme/kiln](URL).   or   # [\#7 PR](URL) `open`: Fix the glaze
        re.compile(r"Export of Git[Hh]ub issues for \[|# \[\\?#[0-9]+[ \w]*\]\(http\S+\) `\w+`:"),
        f"this is gh2md's Markdown export, which pullbook does not read. {_FETCH_INSTEAD}",
    ),
    _Export(
        # title:<tab>Fix the glaze, then state:<tab>OPEN. With --comments, author: and association:.
        re.compile(r"title:\s.*\s+state:\s+(?:OPEN|CLOSED|MERGED|DRAFT)\b|author:\s.*\s+association:\s"),
        "this is the plain text of `gh pr view` or `gh issue view`, which has no dates. "
        "Use `pullbook fetch OWNER/REPO`, or run gh again with "
        "`--json url,title,body,author,state,createdAt,updatedAt,closedAt,labels,milestone,comments`",
    ),
    _Export(
        # Copied from a terminal: Fix the glaze acme/kiln#7, then Open • ada wants to merge
        re.compile(r".*#[0-9]+\s+(?:Open|Closed|Merged|Draft) • \S+.* (?:wants to merge|opened) "),
        f"this is what `gh pr view` or `gh issue view` shows on a terminal, with no dates. {_FETCH_INSTEAD}",
    ),
    _Export(
        # 7<tab>Fix the glaze<tab>glaze<tab>OPEN   or   7<tab>OPEN<tab>Fix the glaze
        re.compile(r"[0-9]+\t(?:[^\t\n]*\t[^\t\n]*\t)?(?:OPEN|CLOSED|MERGED|DRAFT)\s"),
        f"this is the plain text of `gh pr list` or `gh issue list`, made without --json. {_FETCH_INSTEAD}",
    ),
    _Export(
        re.compile(r"From: <Saved by Blink>"),
        "this is a web page saved as a single file (MHTML). Save it again as “Webpage, HTML Only”",
    ),
)
_GH_ERROR = re.compile(
    r"(?:gh ?: |gh\.exe ?: )?(?:Unknown JSON field|GraphQL: |HTTP \d{3}|gh: |To get started with GitHub CLI"
    r"|no pull requests found|could not |error connecting|Specify one or more|unknown (?:flag|command))"
)
_KIND_OF_GH_ERROR = re.compile(r'Unknown JSON field: "\w{1,60}"|HTTP \d{3}|unknown (?:flag|command)')
_OWN_JSON_LINES = re.compile(rb'\{"schema":[0-9]+,"repo":')
_OTHER_OWN_EXPORTS = re.compile(
    rb"(?:\xef\xbb\xbf)?schema,repo,number,type,url,"  # CSV
    rb'|(?:\xef\xbb\xbf)?---\r?\nschema: [0-9]+\r?\nrepo: "'  # Markdown
    rb"|SQLite format 3\0.{52}" + DATABASE_MARK,
    re.DOTALL,
)


def why_not_read(start: str) -> str | None:
    """The warning for a text that starts like this, if it is known."""
    # Only its kind is repeated: the message can name an organisation, and the site shows warnings.
    if _GH_ERROR.match(start):
        remedy = _ASK_FOR_LESS if re.search(r"HTTP 50[24]", start) else "Correct the command and run it again"
        kind = f" ({found[0]})" if (found := _KIND_OF_GH_ERROR.search(start)) else ""
        return f"this is an error message from gh{kind}. {remedy}"
    return next((export.warning for export in _EXPORTS if export.start.match(start)), None)


def starts_own_export(start: bytes) -> bool:
    return bool(_OWN_JSON_LINES.match(start)) or is_only_own_export(start)


def is_only_own_export(start: bytes) -> bool:
    """Not so for JSON lines, since a dump that follows them can be read."""
    return bool(_OTHER_OWN_EXPORTS.match(start))

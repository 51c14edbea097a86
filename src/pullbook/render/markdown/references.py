"""Links what GitHub links in running text: items, commits and mentions; and expands emoji codes.

Takes plain text and the repository that it was written in, and gives escaped HTML. It also shortens a bare
address of GitHub's to a label such as #12.
"""

import re
from functools import cache, lru_cache

from pullbook.model import addresses
from pullbook.render.markdown.source_text import Home

_LOGIN = r"[A-Za-z0-9](?:[A-Za-z0-9_]|-(?=[A-Za-z0-9])){0,38}"  # ana-b
_NUMBER = r"[1-9][0-9]{0,8}"
_SHA = r"[0-9a-f]{7,40}"
_BARE_SHA = r"[0-9a-f]{40}|[0-9a-f]{7,12}"  # other lengths are more likely keys or checksums
_EMOJI_NAME = r"[a-z0-9_+-]{1,60}"
_REFERENCE = re.compile(
    rf"""
      (?<![\w/@#.=-])                                           # not within a word, path or address
      (?: (?P<repo>{addresses.REPO})
          (?: \#(?P<repo_number>{_NUMBER})                      # owner/repo#12
            | @(?P<repo_sha>{_SHA}) )                           # owner/repo@1a2b3c4
        | (?P<fork_owner>{_LOGIN}) @(?P<fork_sha>{_SHA})        # ana@1a2b3c4
        | @(?P<login>{_LOGIN}) (?:/(?P<team>[\w-]+))?           # @ana or @acme/reviewers
        | (?P<bare_sha>{_BARE_SHA}) (?![/-]|\.\w)               # 1a2b3c4, but not 1a2b3c4.patch
      ) (?!\w)
    | (?<![\w&#]) (?:\#|GH-|gh-) (?P<number>{_NUMBER}) (?!\w)   # #12 or GH-12, but not a#12
    | (?<![A-Za-z0-9]) :(?P<emoji>{_EMOJI_NAME}): (?![A-Za-z0-9])  # :tada:, but not 10:30:00
    """,
    re.VERBOSE,
)
# `_REFERENCE` is slow, so it is only tried on the words in which this finds a hint.
_HINT = re.compile(
    rf"""
    [#@:0-9]  # one set comes first, so that the search can skip ahead; then which was it?
    (?: (?<=[#@]) \w                # #1 or @a
      | (?<=:) {_EMOJI_NAME}:       # :tada:
      | (?<=[0-9]) [0-9a-f]{{3}}    # a digit early in a hash: 1abc
      | (?<=[0-9a-f]{{4}})          # or late in one: abc1
      | (?<=[Hh]-.)                 # GH-1
    )
    [^ \n]*                         # the rest of the word
    """,
    re.VERBOSE,
)
_BYTES_OF_NO_HINT = bytes(set(range(256)) - set(b"#@:0123456789"))
_COMMIT_PATH = re.compile(rf"/commits?/(?P<sha>{_SHA})/?")
_SHOWN_SHA_DIGITS = 7

POSSIBLE_SHA = re.compile('<span class="digits">([0-9]{7,40})</span>')


def escape(text: str) -> str:
    """Escapes text that stands between tags, exactly as the sanitiser would."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\xa0", "&nbsp;")


def link_text(text: str, home: Home) -> str:
    """HTML for text that is neither code nor inside a link."""
    html = escape(text)  # nothing that this changes can be part of a reference
    if not html.encode().translate(None, delete=_BYTES_OF_NO_HINT):  # far quicker than a search
        return html
    pieces = []
    done = 0
    while hint := _HINT.search(html, done):
        word_start = max(html.rfind(" ", done, hint.start()) + 1, done)
        pieces.append(html[done:word_start])
        pieces.append(_link_word(html[word_start : hint.end()], home))
        done = hint.end()
    return "".join(pieces) + html[done:]


@lru_cache(maxsize=4096)
def _link_word(word: str, home: Home) -> str:
    return _REFERENCE.sub(lambda found: _link(found, home), word)


def _link(found: re.Match[str], home: Home) -> str:
    written = found[0]
    if found["emoji"]:
        return _emoji().get(written, written)
    site = f"https://{home.host}"
    if found["team"]:
        return f'<a href="{site}/orgs/{found["login"]}/teams/{found["team"]}">{written}</a>'
    if found["login"]:
        return f'<a href="{site}/{found["login"]}">{written}</a>'
    repo = _repo_meant(found, home)
    if number := found["number"] or found["repo_number"]:
        return f'<a href="{site}/{repo}/issues/{number}">{written}</a>'
    sha = found["bare_sha"] or found["repo_sha"] or found["fork_sha"]
    if found["bare_sha"] and sha.isalpha():  # far more likely a word
        return written
    if found["bare_sha"] and sha.isdecimal():  # a number, unless `local_links` finds such a commit
        return f'<span class="digits">{sha}</span>'
    return f'<a href="{site}/{repo}/commit/{sha}">{written.removesuffix(sha)}{_short_sha(sha)}</a>'


def _repo_meant(found: re.Match[str], home: Home) -> str:
    if found["fork_owner"]:
        _, _, name = home.repo.partition("/")
        return f"{found['fork_owner']}/{name}"
    return found["repo"] or home.repo


def _short_sha(sha: str) -> str:
    return f"<code>{sha[:_SHOWN_SHA_DIGITS]}</code>"


@cache
def _emoji() -> dict[str, str]:
    """The emoji for each code. An alias beats an official name, and an earlier emoji a later one."""
    from emoji import EMOJI_DATA, STATUS  # slow to import, and most texts have none

    by_name: dict[str, str] = {}
    by_alias: dict[str, str] = {}
    for emoji, data in EMOJI_DATA.items():
        if data["status"] <= STATUS["fully_qualified"]:
            by_name.setdefault(data["en"], emoji)
            for alias in data.get("alias", ()):
                by_alias.setdefault(alias, emoji)
    return by_name | by_alias


def url_label(url: str, home: Home) -> str | None:
    """The short form of a bare URL of an item or a commit, as HTML."""
    address = addresses.parse(url)
    if not address or addresses.path_on(home.host, url) is None:
        return None
    repo = "" if address.repo.lower() == home.repo.lower() else address.repo
    if commit := _COMMIT_PATH.fullmatch(address.rest):
        sha = _short_sha(commit["sha"])
        return f"{repo}@{sha}" if repo else sha
    is_subpage = address.rest.strip("/") and not address.rest.startswith("#")  # such as /files
    if not address.number or is_subpage:
        return None
    label = f"{repo}#{address.number}"
    if address.anchor.startswith("pullrequestreview"):
        return f"{label} (review)"
    return f"{label} (comment)" if address.anchor not in ("", "top") else label

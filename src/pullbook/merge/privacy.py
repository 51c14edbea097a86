"""Takes out of an item what must not be published, whatever the settings say.

That is commits' e-mail addresses, the tokens in image URLs, and references to private repositories. One
dump's word that a repository is private holds for every dump, as many formats cannot say so. A private
repository keeps its own references: its site is refused, or says that it is private.
"""

import re
from collections.abc import Iterable

from pullbook.config.exclusions import Exclusions
from pullbook.merge.exclusions import leave_out, targets_of
from pullbook.merge.identity import Names
from pullbook.merge.parts import Part
from pullbook.model import commit_authors
from pullbook.model.items import Item, Link, Repository, all_events

# Trailers, and the headers that `git log` and patches print, also turn up in descriptions and comments.
_COMMIT_LINE = re.compile(r"(?:-by|\bCommitter|\bCommit|\bFrom|\bCc|\bauthors?) ?:.*", re.IGNORECASE)
# In code, `From:` or `author:` is as likely an example, so only what git itself writes counts there.
_GITS_OWN_LINE = re.compile(r"(?:[A-Za-z]-[Bb]y:|\b(?:Author|[Cc]ommitter|Commit):(?=[^<]{1,200}<)).*")
_PATCH_START = re.compile(r"From [0-9a-f]{40} ")  # the next line has the commit's author
_CODE_SPAN = re.compile(r"`[^`]+`")
_LINE_START = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")
_SIGNED_IMAGE = re.compile(r"(https://private-user-images\.githubusercontent\.com/[^\s?\"')]+)\?jwt=[\w.-]+")


class Privacy:
    """Which repositories are private, by all that the dumps say."""

    def __init__(self, parts: list[Part], repositories: list[Repository], marked: Iterable[str]) -> None:
        self._names = Names(parts, repositories)
        statements = [
            (part.stamp, self._name(part.repo, part.host, part.repo_id), part.private)
            for part in parts
            if part.private is not None
        ]
        statements += [
            (facts.synced_at or "", self._name(facts.name, facts.host, facts.id), facts.private)
            for facts in repositories
            if facts.private is not None
        ]
        newest = {name: is_private for _, name, is_private in sorted(statements)}
        self._private_by_own_word = {name for name, is_private in newest.items() if name and is_private}
        self._private = self._private_by_own_word | set(map(self._name, marked))

    def to_withhold(self, part: Part) -> list[str]:
        """The repositories that the part points to, and must not."""
        home = self._name(part.repo, part.host, part.repo_id)
        if home in self._private_by_own_word:
            return []
        others = (repo for repo in part.other_repos if self._name(repo) != home)
        return [repo for repo in others if self._name(repo) in self._private]

    def _name(self, name: str | None, host: str = "", id: int | None = None) -> str:
        """The one name of a repository, even if it was renamed."""
        return (self._names.current(name, host, id) or name or "").lower()


def other_repos_in(item: Item) -> tuple[str, ...]:
    """The repositories that an item points to, other than its own."""
    home = item.repo or ""
    repos = [repo for event in all_events(item) for repo, _ in targets_of(event, home)]
    repos += [ref.repo for ref in item.closes or ()]
    return tuple(sorted({repo.lower() for repo in repos} - {home.lower()}))


def withhold(repos: list[str], item: Item) -> None:
    """As if the settings excluded these repositories. What people wrote stays as it is."""
    leave_out(Exclusions(repositories=repos), item)


def remove_personal_data(item: Item) -> None:
    item.body = item.body and without_secrets(item.body)
    for event in all_events(item):
        if event.body:
            event.body = without_secrets(event.body)
        if event.message:
            event.message = commit_authors.masked(event.message)
        if event.authors:
            event.authors = list(map(_without_domain, event.authors))
        if event.actor:
            event.actor = _without_domain(event.actor)
        if event.links:
            event.links = list(map(_without_recipient, event.links))


def _without_domain(name: str) -> str:
    """Some people give git their address as their name."""
    start, at_sign, _ = name.partition("@")
    return f"{start}@…" if start and at_sign else name


def _without_recipient(link: Link) -> Link:
    return Link(commit_authors.MARK, "mailto:") if link.url.startswith("mailto:") else link


def without_secrets(text: str) -> str:
    if "@" in text and any(map(_has_commit_email, text.split("\n"))):
        text = _without_commit_emails(text)
    return _SIGNED_IMAGE.sub(r"\1", text) if "?jwt=" in text else text


def _has_commit_email(line: str) -> bool:
    found = "@" in line and ":" in line and _COMMIT_LINE.search(line)
    return bool(found and commit_authors.ADDRESS.search(found[0]))


def _without_commit_emails(markdown: str) -> str:
    in_code = _lines_in_code_blocks(markdown)
    lines = _LINE_START.split(markdown)
    for number, line in enumerate(lines):
        is_patch_author = number > 0 and _PATCH_START.search(lines[number - 1])
        is_code = number in in_code or not _COMMIT_LINE.search(_CODE_SPAN.sub("", line))
        pattern = _GITS_OWN_LINE if is_code and not is_patch_author else _COMMIT_LINE
        lines[number] = pattern.sub(lambda found: commit_authors.masked(found[0]), line)
    return "".join(lines)


def _lines_in_code_blocks(markdown: str) -> set[int]:
    from markdown_it import MarkdownIt  # slow to import, and few texts get this far

    numbers: set[int] = set()
    for block in MarkdownIt().disable(["inline", "reference", "lheading"]).parse(markdown):
        is_pre = block.type == "html_block" and "<pre" in block.content
        if block.map and (is_pre or block.type in ("fence", "code_block")):
            numbers.update(range(*block.map))
    return numbers

"""Writes a digest as Markdown, and sums it up in a headline.

`pullbook digest` prints it. A month's page opens with the headline, and offers the Markdown to copy.
"""

from collections.abc import Iterator

from pullbook.analyse.digest.periods import Period, day_name
from pullbook.analyse.digest.records import (
    Digest,
    DigestCounts,
    DigestItem,
    Discussion,
    Focus,
    Tagged,
    Week,
    digest_counts,
)
from pullbook.export.notes_text import mention, section_blocks
from pullbook.model import addresses
from pullbook.text.direction import isolated
from pullbook.text.markdown import as_text, with_code_spans

_MOST_TAGS_NAMED = 3


def headline(counts: DigestCounts) -> str:
    """Plain text. It leaves out what is zero, as the dumps may simply lack that kind of thing."""
    pulls = {"merged": counts.merged, "opened": counts.opened_pulls, "closed unmerged": counts.closed_pulls}
    sentences = [
        _tally("pull request", pulls),
        _tally("commit", {"pushed directly": counts.direct_commits}),
        _released(counts.releases),
        _tally("issue", {"opened": counts.opened, "closed": counts.closed}),
    ]
    if counts.new_contributors:
        who = "person" if counts.new_contributors == 1 else "people"
        sentences.append(f"{counts.new_contributors:,} {who} contributed for the first time.")
    if any(sentences):
        return " ".join(filter(None, sentences))
    if counts.discussions:
        return "There was discussion, but the dumps show nothing opened, merged or closed."
    return "The dumps show nothing opened, merged or closed, and no discussion."


def _tally(noun: str, by_verb: dict[str, int]) -> str:
    """Such as "3 issues were opened and 1 closed." """
    clauses: list[str] = []
    for verb, number in by_verb.items():
        if number:
            clauses.append(f"{number:,} {verb}" if clauses else f"{_were(number, noun)} {verb}")
    return f"{_listed(clauses)}." if clauses else ""


def _released(tags: list[str]) -> str:
    if not tags or len(tags) > _MOST_TAGS_NAMED:
        return _tally("release", {"tagged": len(tags)})
    return f"{_listed([isolated(tag) for tag in tags])} {'was' if len(tags) == 1 else 'were'} released."


def digests_as_markdown(digests: list[Digest], period: Period) -> str:
    """Of several repositories, those in which nothing happened are only counted."""
    if len(digests) == 1:
        return digest_as_markdown(digests[0])
    texts = [digest_as_markdown(digest) for digest in digests if digest.weeks]
    if not texts:
        return f"# {period.name}{_narrowed(digests[0].focus)}\n\n{headline(digest_counts([]))}\n"
    if quiet := len(digests) - len(texts):
        texts.append(f"The dumps show nothing for {quiet:,} of the {len(digests):,} repositories.\n")
    return "\n".join(texts)


def digest_as_markdown(digest: Digest) -> str:
    blocks = [opening(digest)]
    for week in digest.weeks:
        if week.period == digest.period:
            blocks += _week(digest, week, "##")
        else:
            blocks.append(f"## {week.period.name}{' (partial)' if week.is_partial else ''}")
            blocks += _week(digest, week, "###")
    return "\n\n".join(blocks) + "\n"


def opening(digest: Digest) -> str:
    """The title, the answer, and how far to trust it."""
    blocks = [
        f"# {as_text(digest.repo)}: {digest.period.name}{_narrowed(digest.focus)}",
        as_text(headline(digest_counts(digest.weeks))),
    ]
    if digest.caveats:
        blocks.append(f"> {' '.join(digest.caveats)}")
    return "\n\n".join(blocks)


def _narrowed(focus: Focus) -> str:
    label = f", labelled “{isolated(focus.label)}”" if focus.label else ""
    return as_text(label + (f", by {focus.author}" if focus.author else ""))


def _week(digest: Digest, week: Week, heading: str) -> Iterator[str]:
    def section(title: str, lines: list[str]) -> list[str]:
        return [f"{heading} {title}", "\n".join(f"- {line}" for line in lines)] if lines else []

    yield from section("Releases", [_release(digest, release) for release in week.releases])
    if week.merged:
        yield f"{heading} Merged ({len(week.merged):,})"
        yield from section_blocks(week.notes, f"{heading}#")
    if week.notes.excluded:
        yield f"The project keeps {week.notes.excluded:,} of them out of its notes."
    if week.direct_commits and week.period != digest.period:  # or else the headline has said it
        yield _tally("commit", {"pushed directly": week.direct_commits})
    yield from section("New contributors", [mention(login) for login in week.notes.new_contributors])
    yield from section("Liveliest discussions", [_discussion(digest, each) for each in week.discussions])
    lists = {
        "New pull requests": week.opened_pulls,
        "Closed unmerged": week.closed_pulls,
        "New issues": week.opened,
        "Closed issues": week.closed,
    }
    for title, items in lists.items():
        yield from section(f"{title} ({len(items):,})", [_item(digest, item) for item in items])


def _release(digest: Digest, release: Tagged) -> str:
    url = addresses.release_url(digest.host, digest.repo, release.tag)
    return f"[{as_text(release.tag)}]({url}), {day_name(release.at)}"


def _discussion(digest: Digest, discussion: Discussion) -> str:
    return (
        f"{_item(digest, discussion.item)}: {discussion.comments:,} comments by {discussion.people:,} people"
    )


def _item(digest: Digest, item: DigestItem) -> str:
    url = addresses.item_url(digest.host, digest.repo, item.type, item.number)
    return f"{with_code_spans(item.title or 'Untitled')} ([#{item.number}]({url}))"


def _were(number: int, noun: str) -> str:
    return f"1 {noun} was" if number == 1 else f"{number:,} {noun}s were"


def _listed(names: list[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last

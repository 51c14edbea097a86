"""Writes a digest as Markdown, and sums it up in one sentence.

`pullbook digest` prints it. A month's page opens with the sentence, and offers the Markdown to copy.
"""

from collections.abc import Iterator

from pullbook.analyse.digest.periods import Period, day_name
from pullbook.analyse.digest.records import Digest, DigestCounts, Discussion, Week, digest_counts
from pullbook.analyse.shipping.releases import Release
from pullbook.analyse.summary import Summary
from pullbook.export.notes_text import mention, section_blocks
from pullbook.model import addresses
from pullbook.text.direction import isolated
from pullbook.text.markdown import as_text, with_code_spans

_MOST_TAGS_NAMED = 3


def headline(counts: DigestCounts) -> str:
    """Plain text. It leaves out what is zero, as the dumps may simply lack that kind of thing."""
    clauses = []
    if counts.merged:
        clauses.append(f"{_were(counts.merged, 'pull request')} merged")
    if len(counts.releases) > _MOST_TAGS_NAMED:
        clauses.append(f"{_were(len(counts.releases), 'release')} tagged")
    elif counts.releases:
        tags = _listed([isolated(tag) for tag in counts.releases])
        clauses.append(f"{tags} {'was' if len(counts.releases) == 1 else 'were'} released")
    if counts.opened:
        closed = f" and {counts.closed:,} closed" if counts.closed else ""
        clauses.append(f"{_were(counts.opened, 'issue')} opened{closed}")
    elif counts.closed:
        clauses.append(f"{_were(counts.closed, 'issue')} closed")
    if not clauses and counts.discussions:
        return "There was discussion, but the dumps show nothing merged and no issue opened or closed."
    if not clauses:
        return "The dumps show nothing merged, no issue opened or closed, and no discussion."
    *first, last = clauses
    text = f"{', '.join(first)}, and {last}." if first else f"{last}."
    if counts.new_contributors:
        who = "person" if counts.new_contributors == 1 else "people"
        text += f" {counts.new_contributors:,} {who} contributed for the first time."
    return text


def digests_as_markdown(digests: list[Digest], period: Period) -> str:
    """Of several repositories, those in which nothing happened are only counted."""
    if len(digests) == 1:
        return digest_as_markdown(digests[0])
    texts = [digest_as_markdown(digest) for digest in digests if digest.weeks]
    if not texts:
        return f"# {period.name}\n\n{headline(digest_counts([]))}\n"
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
        f"# {as_text(digest.repo)}: {digest.period.name}",
        as_text(headline(digest_counts(digest.weeks))),
    ]
    if digest.caveats:
        blocks.append(f"> {' '.join(digest.caveats)}")
    return "\n\n".join(blocks)


def _week(digest: Digest, week: Week, heading: str) -> Iterator[str]:
    def section(title: str, lines: list[str]) -> list[str]:
        return [f"{heading} {title}", "\n".join(f"- {line}" for line in lines)] if lines else []

    yield from section("Releases", [_release(digest, release) for release in week.releases])
    if week.merged:
        yield f"{heading} Merged ({len(week.merged):,})"
        yield from section_blocks(week.notes, f"{heading}#")
    if week.notes.excluded:
        yield f"The project keeps {week.notes.excluded:,} of them out of its notes."
    yield from section("New contributors", [mention(login) for login in week.notes.new_contributors])
    yield from section("Liveliest discussions", [_discussion(each) for each in week.discussions])
    yield from section(f"New issues ({len(week.opened):,})", [_item(issue) for issue in week.opened])
    yield from section(f"Closed issues ({len(week.closed):,})", [_item(issue) for issue in week.closed])


def _release(digest: Digest, release: Release) -> str:
    url = addresses.release_url(digest.host, digest.repo, release.tag)
    return f"[{as_text(release.tag)}]({url}), {day_name(release.at)}"


def _discussion(discussion: Discussion) -> str:
    return f"{_item(discussion.item)}: {discussion.comments:,} comments by {discussion.people:,} people"


def _item(item: Summary) -> str:
    url = addresses.item_url(item.host, item.repo, item.type, item.number)
    return f"{with_code_spans(item.title or 'Untitled')} ([#{item.number}]({url}))"


def _were(number: int, noun: str) -> str:
    return f"1 {noun} was" if number == 1 else f"{number:,} {noun}s were"


def _listed(names: list[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last

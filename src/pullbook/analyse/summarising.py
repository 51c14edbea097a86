"""Shrinks a whole item to its `Summary`. This is where the rules read an item's texts and events.

A command that finds every summary in the cache imports none of this.
"""

from pullbook.analyse.notes.descriptions import declares_a_break, release_note
from pullbook.analyse.relations.citations import refs_alongside, spelled_out_numbers, stated_refs
from pullbook.analyse.relations.comments import comment_claims
from pullbook.analyse.relations.wording import claims
from pullbook.analyse.stats.metrics import measure
from pullbook.analyse.summary import NOISE, SHA_DIGITS, Closer, MilestoneRemoval, Summary, subject_mark
from pullbook.analyse.turns.acts import approvers_in_words, managing_deeds, packed_acts
from pullbook.model import times
from pullbook.model.addresses import item_url
from pullbook.model.commit_authors import Credit, co_authors_in, credit_of
from pullbook.model.items import (
    Event,
    Item,
    all_events,
    by_name,
    last_event_time,
    stamp,
)


def summarise(item: Item) -> Summary:
    assert item.repo and item.number and item.type
    events = all_events(item)
    spoken = [event for event in events if event.kind in ("commented", "review_comment") or event.body]
    reviewers = [event.actor for event in events if event.kind in ("reviewed", "review_comment")]
    metrics = measure(item)
    committed = [event for event in events if event.kind == "committed"]
    commits = [event.sha[:SHA_DIGITS] for event in committed if event.sha]
    merges = [event.sha for event in events if event.kind == "merged"]
    mentions = [event.ref for event in events if event.kind == "cross-referenced" and event.ref]
    return Summary(
        host=item.host,
        repo=item.repo,
        number=item.number,
        key=(item.repo, item.number),
        type=item.type,
        title=item.title,
        state=item.state,
        # An inferred merge is sure enough.
        shown_state="probably_closed" if item.state == "closed" and "state" in item.inferred else item.state,
        inferred=tuple(item.inferred),
        author=item.author,
        commit_authors=_commit_authors(committed),
        co_authors=_co_authors(committed),
        release_note=release_note(item),
        declares_a_break=declares_a_break(item),
        created_at=item.created_at,
        merged_at=item.merged_at,
        closed_at=item.closed_at,
        updated_at=item.updated_at,
        active_at=times.newest(item.updated_at, last_event_time(item)),
        stamp=stamp(item),
        captured_at=item.captured_at,
        base=item.base,
        head=item.head,
        merged_by=item.merged_by,
        closer=_closer(item),
        labels=None if item.labels is None else tuple(item.labels),
        label_names=tuple(label.name for label in item.labels or ()),
        milestone=item.milestone,
        knows_milestone=bool(item.milestone) or "milestone" in item.holds,
        assignees=None if item.assignees is None else tuple(sorted(item.assignees, key=by_name)),
        reviewers=None if item.reviewers is None else tuple(item.reviewers),
        requested=tuple(item.requested or ()),
        reviewed_by=_distinct(
            [
                x
                for x in (*reviewers, *approvers_in_words(item), *_sidebar_reviewers(item))
                if x != item.author
            ]
        ),
        commenters=_distinct([event.actor for event in spoken]),
        comments=len(spoken),
        metrics=metrics,
        acts=packed_acts(item),
        managed=managing_deeds(item),
        association=item.association,
        has_conflict=item.has_conflict,
        checks_failed=item.checks_failed,
        review_decision=item.review_decision,
        issue_type=item.issue_type or None,
        lines_changed=None if item.additions is None else item.additions + (item.deletions or 0),
        knows_conversation="comments" in item.holds,
        knows_verdicts=metrics.knows_reviews and all(gap.key != "verdicts" for gap in item.gaps),
        knows_events="events" in item.holds,
        knows_pushes=item.type == "issue" or "commits" in item.holds,
        left=tuple(
            MilestoneRemoval(e.milestone, e.milestone_number, e.at)
            for e in events
            if e.kind == "demilestoned"
        ),
        claims=tuple(claims(item)),
        comment_claims=comment_claims(item),
        referrers=tuple(mentions),
        stated_refs=stated_refs(item, events),
        refs_alongside=refs_alongside(item, events),
        spelled_out_numbers=spelled_out_numbers(item, events),
        event_links=tuple(item_url(item.host, e.ref.repo, e.ref.type, e.ref.number) for e in events if e.ref),
        merge_commit=item.merge_commit,
        merge_event_commit=next((sha for sha in merges if sha != item.merge_commit), None),
        head_sha=item.head_sha and item.head_sha[:SHA_DIGITS],
        commit_count=len(commits) if "commits" in item.holds else item.counts.get("commits"),
        commits=" ".join(commits),
        subject_marks=" ".join(subject_mark(event.message) for event in committed if event.message),
        last_commit_author=committed[-1].authors[0] if committed and committed[-1].authors else None,
        anchors=" ".join(event.anchor for event in events if event.anchor and event.kind not in NOISE),
        event_commits=_event_commits(item),
        additions=item.additions,
        deletions=item.deletions,
        gaps=tuple(item.gaps),
        open_in_repository=item.open_in_repository,
        private=item.private,
        gone=item.gone,
        default_branch=item.default_branch,
    )


def _distinct(logins: list[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, logins)))


def _commit_authors(committed: list[Event]) -> tuple[Credit, ...]:
    written = (event for event in committed if not (event.message or "").startswith("Merge "))
    authors = (Credit(credit_of(e.authors[0], "").name, e.actor) for e in written if e.authors)
    return tuple(dict.fromkeys(authors))


def _co_authors(committed: list[Event]) -> tuple[Credit, ...]:
    """A dump that lists several authors for a commit has already read its trailers."""
    found: list[Credit] = []
    for event in committed:
        listed = [credit_of(name, "") for name in (event.authors or [])[1:]]
        found += listed or co_authors_in(event.message or "")
    return tuple(dict.fromkeys(found))


def _closer(item: Item) -> Closer:
    closes = [event for event in item.timeline if event.kind == "closed"]
    return Closer(closes[-1].sha, closes[-1].ref, closes[-1].repo) if closes else Closer()


def _event_commits(item: Item) -> str:
    names = []
    for event in item.timeline:
        if event.kind not in ("committed", "reviewed"):  # a commit's line links to its diff, a review to none
            prefix = f"{event.repo}@" if event.repo else ""
            names += [prefix + sha[:SHA_DIGITS] for sha in (event.before, event.sha) if sha]
    return " ".join(dict.fromkeys(names))


def _sidebar_reviewers(item: Item) -> list[str]:
    return [login for login in item.reviewers or () if login not in (item.requested or ())]

"""Checks every item's claims and mentions against the catalogue, and keeps those that hold.

Each becomes a `Relation` with its evidence, which can be looked up from either end. It also finds the pull
requests that have a given commit.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

from pullbook.analyse.backports.originals import could_be_backport, guessed_original
from pullbook.analyse.catalogue import Catalogue, Repo
from pullbook.analyse.relations.phrases import Claim
from pullbook.analyse.relations.repeated_titles import PullsByTitle
from pullbook.analyse.summary import Key, Summary
from pullbook.config.exclusions import Exclusions
from pullbook.model import addresses
from pullbook.model.record import Record

KINDS = ("closes", "backport_of", "reverts")

_SHORTEST_SHA = 7


class Relation(Record):
    kind: str  # a claim's, or "mentions"
    source: Key
    target: Key
    evidence: str  # empty for a mention
    stated: bool = False
    title: str | None = None  # of the end that may not be in the dumps


# Gives the claims that hold from a cache, or else by the function that it is handed.
KeptClaims = Callable[[Callable[[], list[Relation]]], list[Relation]]


class Relations:
    def __init__(self, catalogue: Catalogue, exclude: Exclusions, kept: KeptClaims) -> None:
        self.outgoing: dict[Key, list[Relation]] = defaultdict(list)
        self.incoming: dict[Key, list[Relation]] = defaultdict(list)
        self._catalogue = catalogue
        self._exclude = exclude
        self._titles: dict[str, PullsByTitle] = {}
        self._seen: set[tuple[str, Key, Key]] = set()
        # Claims come first, because a mention is left out where one of them says more.
        for relation in kept(self._checked_claims):
            self._add(relation)
        self._claimed = {(source, target) for kind, source, target in self._seen if kind in KINDS}
        for item in catalogue.items.values():
            self._add_mentions(item)
        self._seen.clear()
        self._claimed.clear()

    def of(self, item: Summary, kind: str) -> list[Relation]:
        relations = self.outgoing.get(item.key)
        return [relation for relation in relations if relation.kind == kind] if relations else []

    def targets(self, item: Summary, kind: str) -> list[Summary]:
        """The items of the dumps that this one has such a relation to."""
        found = (self._catalogue.items.get(relation.target) for relation in self.of(item, kind))
        return [target for target in found if target]

    def to(self, item: Summary, kind: str) -> list[Summary]:
        """The items that have such a relation to this one."""
        relations = self.incoming.get(item.key, ())
        return [self._catalogue.items[relation.source] for relation in relations if relation.kind == kind]

    def with_commit(self, repo: str, sha: str) -> list[Summary]:
        """The pull requests that have this commit, merged ones and older ones first."""
        name = self._catalogue.repo_name(repo)
        return [
            pull
            for pull in self._by_start_of_commit.get(sha[:_SHORTEST_SHA], ())
            if pull.repo == name and any(sha.startswith(own) or own.startswith(sha) for own in _commits(pull))
        ]

    @cached_property
    def _by_start_of_commit(self) -> dict[str, list[Summary]]:
        index = defaultdict(list)
        pulls = (item for item in self._catalogue.items.values() if item.type == "pull")
        for pull in sorted(pulls, key=lambda each: (each.state != "merged", each.number)):
            for start in {sha[:_SHORTEST_SHA] for sha in _commits(pull)}:
                index[start].append(pull)
        return index

    def _checked_claims(self) -> list[Relation]:
        self._titles = {name: PullsByTitle(repo) for name, repo in self._catalogue.repos.items()}
        for item in self._catalogue.items.values():
            self._add_claims(item)
        self._titles.clear()
        return [relation for relations in self.outgoing.values() for relation in relations]

    def _add_claims(self, item: Summary) -> None:
        for claim in item.claims:
            target = self._target(item, claim)
            if target and self._applies(item, claim, target):
                self._add(Relation(claim.kind, item.key, target, claim.evidence, claim.stated, claim.title))

    def _add_mentions(self, item: Summary) -> None:
        for address in map(addresses.parse, item.links):
            if address and address.number and (other := self._catalogue.find(address.repo, address.number)):
                self._add_mention(item.key, other.key, None)
        for ref in item.referrers:
            self._add_mention((self._catalogue.repo_name(ref.repo), ref.number), item.key, ref.title)

    def _target(self, item: Summary, claim: Claim) -> Key | None:
        if claim.repeats is not None:
            return self._guessed_target(item, claim, claim.repeats)
        if claim.sha:
            owners = self.with_commit(item.repo, claim.sha)
            # A pull request that takes back one of its own commits reverts no other.
            return owners[0].key if owners and item not in owners else None
        if claim.repo and claim.number:
            return self._catalogue.repo_name(claim.repo), claim.number
        return None

    def _guessed_target(self, pull: Summary, claim: Claim, title: str) -> Key | None:
        by_title = self._titles[pull.repo]
        has_named_one = bool(self.of(pull, claim.kind))
        if claim.kind == "backport_of":
            return guessed_original(pull, claim, self._catalogue, by_title, has_named_one)
        reverted = None if has_named_one else by_title.reverted_by(pull, title)
        return reverted.key if reverted else None

    def _applies(self, item: Summary, claim: Claim, target: Key) -> bool:
        repo = self._catalogue.repos[item.repo]
        if claim.kind == "closes":
            return claim.stated or _keywords_can_close(item, repo)
        other = self._catalogue.items.get(target)
        if other and other.type != "pull" and claim.kind != "follows":
            return False
        if claim.kind == "backport_of":
            return could_be_backport(item, claim, other, repo)
        return True

    def _add(self, relation: Relation) -> None:
        identity = relation.kind, relation.source, relation.target
        if relation.source == relation.target or identity in self._seen:
            return
        if self._exclude.covers(*relation.target):
            return
        self._seen.add(identity)
        self.outgoing[relation.source].append(relation)
        self.incoming[relation.target].append(relation)

    def _add_mention(self, source: Key, target: Key, title: str | None) -> None:
        if (source, target) not in self._claimed:
            self._add(Relation("mentions", source, target, "", title=title))


def _keywords_can_close(pull: Summary, repo: Repo) -> bool:
    """GitHub heeds "Fixes #12" only in a pull request to the default branch."""
    if not pull.base or not repo.default_branch:
        return True
    return repo.is_default_branch(pull.base)


def _commits(pull: Summary) -> list[str]:
    """Whole or abbreviated."""
    return [*pull.commits.split(), *filter(None, (pull.merge_commit, pull.merge_event_commit))]

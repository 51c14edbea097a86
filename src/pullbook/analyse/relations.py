"""Typed links between items, in both directions, each with its evidence."""

from collections import defaultdict

from pullbook.analyse.claims import Claim
from pullbook.analyse.groups import Catalogue
from pullbook.analyse.summary import Key, Summary
from pullbook.config.exclusions import Exclusions
from pullbook.model import addresses
from pullbook.model.record import Record

KINDS = ("closes", "backport_of", "reverts")

_SHORTEST_SHA = 7


class Relation(Record):
    kind: str  # one of KINDS, or "mentions"
    source: Key
    target: Key
    evidence: str  # a mention is its own
    stated: bool = False
    title: str | None = None  # of the end that may not be in the dumps


class Relations:
    def __init__(self, catalogue: Catalogue, exclude: Exclusions) -> None:
        self._catalogue, self._exclude = catalogue, exclude
        self._commits = _index_commits(catalogue)
        self.outgoing: dict[Key, list[Relation]] = defaultdict(list)
        self.incoming: dict[Key, list[Relation]] = defaultdict(list)
        self._seen: set[tuple[str, Key, Key]] = set()
        for item in catalogue.items.values():
            for claim in item.claims:
                if (target := self._target(item, claim)) and self._applies(item, claim, target):
                    self._add(
                        Relation(claim.kind, item.key, target, claim.evidence, claim.stated, claim.title)
                    )
        for item in catalogue.items.values():
            for address in map(addresses.parse, item.links):
                if address and address.number and (other := catalogue.find(address.repo, address.number)):
                    self._add_mention(item.key, other.key, None)
            for ref in item.referrers:
                self._add_mention((catalogue.repo_name(ref.repo), ref.number), item.key, ref.title)
        self._seen.clear()

    def of(self, item: Summary, kind: str) -> list[Relation]:
        return [relation for relation in self.outgoing.get(item.key, ()) if relation.kind == kind]

    def with_commit(self, repo: str, sha: str) -> list[Summary]:
        """The pull requests that have this commit, merged ones and older ones first."""
        options = self._commits.get((self._catalogue.repo_name(repo), sha[:_SHORTEST_SHA]), ())
        return [item for known, item in options if sha.startswith(known) or known.startswith(sha)]

    def _target(self, item: Summary, claim: Claim) -> Key | None:
        if claim.sha:
            owners = self.with_commit(item.repo, claim.sha)
            # A pull request that takes back one of its own commits reverts no other.
            return owners[0].key if owners and item not in owners else None
        return (self._catalogue.repo_name(claim.repo), claim.number) if claim.repo and claim.number else None

    def _applies(self, item: Summary, claim: Claim, target: Key) -> bool:
        repo = self._catalogue.repos[item.repo]
        other = self._catalogue.items.get(target)
        if claim.kind == "closes":
            # Keywords count only towards the default branch.
            return (
                claim.stated or not item.base or not repo.default_branch or repo.is_default_branch(item.base)
            )
        if other and other.type != "pull":
            return False
        if claim.kind == "backport_of":
            same_branch = other and other.repo == item.repo and item.base and other.base == item.base
            return (
                not repo.is_default_branch(item.base)
                and not same_branch
                and (bool(item.base) or not claim.sha)
            )
        return True

    def _add(self, relation: Relation) -> None:
        identity = relation.kind, relation.source, relation.target
        if (
            relation.source == relation.target
            or identity in self._seen
            or self._exclude.covers(*relation.target)
        ):
            return
        self._seen.add(identity)
        self.outgoing[relation.source].append(relation)
        self.incoming[relation.target].append(relation)

    def _add_mention(self, source: Key, target: Key, title: str | None) -> None:
        if not any((kind, source, target) in self._seen for kind in KINDS):
            self._add(Relation("mentions", source, target, "", title=title))


def _index_commits(catalogue: Catalogue) -> dict[tuple[str, str], list[tuple[str, Summary]]]:
    index: dict[tuple[str, str], list[tuple[str, Summary]]] = {}
    for item in sorted(catalogue.items.values(), key=lambda each: (each.state != "merged", each.number)):
        for sha in (*item.commits.split(), *filter(None, [item.merge_commit])):
            index.setdefault((item.repo, sha[:_SHORTEST_SHA]), []).append((sha, item))
    return index

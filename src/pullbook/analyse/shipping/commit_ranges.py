"""Gives the two commits between which a landed pull request's change lies.

Their diff supplies the changed files where the dumps lack them. The range differs for a merge, a squash and a
rebase.
"""

from pullbook.analyse.shipping.landing import LandingEvidence
from pullbook.analyse.shipping.shipped import Shipped
from pullbook.analyse.summary import Summary
from pullbook.model.history import Commit, Span


def span_of(pull: Summary, shipped: Shipped) -> Span | None:
    """None if its change cannot be told from that of others."""
    landing = shipped.landings.get(pull.number)
    if not landing:
        return None
    graph = shipped.graph
    head = graph.find(pull.head_sha)
    listed = [commit for commit in map(graph.find, pull.commits.split()) if commit]
    if head and head in listed and len(listed) == pull.commit_count:
        return _around(listed, head, shipped)

    landed = landing.commit
    if shipped.owner.get(landed.sha) != pull.number or landing.evidence is LandingEvidence.STACKED:
        return None
    if landed.is_merge and head is not landed:
        came_with_others = (
            landing.evidence is LandingEvidence.HEAD and head and head.sha not in landed.parents
        )
        return None if came_with_others or len(landed.parents) > 2 else Span(landed.parents[0], landed.sha)
    return _around(shipped.commits_of[pull.number], landed, shipped)


def _around(commits: list[Commit], last: Commit, shipped: Shipped) -> Span:
    """It starts at the newest commit that they build on, so what they merged in from the base is no part."""
    own = {commit.sha for commit in commits}
    below = {parent for commit in commits for parent in commit.parents} - own
    return Span(max(below, key=shipped.graph.position.__getitem__, default=""), last.sha)

"""Tells from the dumps alone whether a pull request takes back the whole of another.

Many only mention a revert, or take back a part, or redo the work another way. Those leave the other standing.
"""

from pullbook.analyse.relations.index import Relations
from pullbook.analyse.summary import Summary
from pullbook.text import titles


def wholly_reverted(revert: Summary, relations: Relations) -> list[Summary]:
    """The pull requests that it undoes, if that is all it does."""
    targets = relations.targets(revert, "reverts")
    if not targets or not is_only_a_revert(revert):
        return []
    return [target for target in targets if claims_all_of(revert, target)]


def is_only_a_revert(pull: Summary) -> bool:
    """Its title says so, or it has the description that GitHub's Revert button writes, and no other aim."""
    title = pull.title or ""
    is_by_button = any(f"“Reverts {pull.repo}#" in claim.evidence for claim in pull.claims)
    has_other_aim = titles.read_prefixes(title).prefixes or titles.says_partly(title)
    return titles.is_whole_revert(title) or (
        is_by_button and not has_other_aim and (pull.commit_count or 1) == 1
    )


def claims_all_of(revert: Summary, target: Summary) -> bool:
    """Whether it names the pull request, its title, its merge or all its commits, and not just some."""
    claims = [claim for claim in revert.claims if claim.kind == "reverts"]
    named = {claim.sha[:7] for claim in claims if claim.sha}
    if not named or any(claim.number == target.number for claim in claims):
        return True
    commits = {sha[:7] for sha in target.commits.split()}
    return (target.merge_commit or "")[:7] in named or commits <= named


def whole_revert_of(pull: Summary, relations: Relations) -> Summary | None:
    """The merged pull request that took it off its branch, unless that was taken back in turn."""
    for other in relations.to(pull, "reverts"):
        is_later_merge = other.state == "merged" and other.base == pull.base and other.number > pull.number
        if is_later_merge and pull in wholly_reverted(other, relations):
            # What undoes a revert is often called by the first title again, so any title will do.
            redone = [each for each in relations.to(other, "reverts") if each.state == "merged"]
            if all(each.number > other.number and whole_revert_of(each, relations) for each in redone):
                return other
    return None

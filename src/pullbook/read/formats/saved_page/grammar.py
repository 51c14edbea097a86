"""The sentences of GitHub's timeline, and the kind of event that each one states.

A sentence is matched without its leading actor and its date, and with its links replaced by <user>,
<label>, <milestone>, <sha>, <branch>, <ref>, <old> and <new>. The first rule that fits wins. In a pattern,
THIS stands for "this", "this issue" and the like, and the named groups mean:

    actor, sha, before, old, new, note, ref   fills that field of the event
    each      one event for every account, label or milestone in the group
    undone    the same, with the rule's `undone` kind: "added A and removed B"
    self      the event is about its own actor
    passive   the sentence starts with the account that it is about, and names no actor
"""

import re
from typing import NamedTuple

from pullbook.model.items import Verdict


class SentenceRule(NamedTuple):
    kind: str
    pattern: re.Pattern[str]
    example: str
    undone: str | None = None  # the kind of the events in the `undone` group


class RuleMatch(NamedTuple):
    rule: SentenceRule
    groups: dict[str, slice]  # where in the sentence each named group matched


def _rule(kind: str, pattern: str, example: str, undone: str | None = None) -> SentenceRule:
    pattern = pattern.replace("THIS", "(?:this(?: pull request| issue)?|the pull request)")
    return SentenceRule(kind, re.compile(pattern, re.IGNORECASE), example, undone)


_OWNERS = r"(?: as (?:a )?(?P<note>code owners?))?"
_WITHDRAWN = r"(?: and removed requests? for (?P<undone>.+))?"
_PUSH = r"(?: (?P<note>\d+ times), most recently)?(?: from (?P<before><sha>) to (?P<sha><sha>))?"
_CLOSER = r"(?: in (?:(?P<sha><sha>)|(?P<ref><ref>)|.+))?"

# fmt: off
RULES = (
    # State
    _rule("merged", r"merged (?:commit (?P<sha><sha>) )?into .+", "merged commit <sha> into <branch>"),
    _rule("merged", r"merged (?:THIS )?via the queue into .+?(?: with commit (?P<sha><sha>))?",
          "Merged via the queue into <branch> with commit <sha>"),
    _rule("merged", r"merged (?:THIS|\d+ commits?)(?: .+)?", "merged this pull request"),
    _rule("closed", r"closed THIS as (?:a )?(?P<note>duplicate)(?: of (?:(?P<ref><ref>)|.+))?",
          "closed this as a duplicate of <ref>"),
    _rule("closed", rf"closed THIS(?: as (?P<note>completed|not planned))?{_CLOSER}",
          "closed this as completed in <sha>"),
    _rule("closed", r"closed THIS (?P<note>.+)", "closed this by deleting the head repository"),
    _rule("reopened", r"reopened THIS", "reopened this"),
    _rule("ready_for_review", r"marked THIS as ready for review",
          "marked this pull request as ready for review"),
    _rule("convert_to_draft", r"(?:marked THIS as|converted THIS to) (?:a )?draft",
          "marked this pull request as draft"),
    _rule("renamed", r"changed the title (?:from )?(?P<old><old>) (?:to )?(?P<new><new>)",
          "changed the title <old> <new>"),
    _rule("renamed", r"changed the title.*", "changed the title"),
    _rule("locked", r"locked(?: as (?P<note>.+?))? and limited conversation to collaborators",
          "locked as resolved and limited conversation to collaborators"),
    _rule("unlocked", r"unlocked this conversation", "unlocked this conversation"),
    # Labels and milestones
    _rule("labeled",
          r"added (?:the )?(?P<each><label>.*?)(?: and removed (?P<undone><label>.*?))?(?: labels?)?",
          "added <label> <label> and removed <label> labels", "unlabeled"),
    _rule("unlabeled", r"removed (?:the )?(?P<each><label>.*?)(?: labels?)?", "removed the <label> label"),
    _rule("milestoned", r"added THIS to the (?P<each>.+) milestone",
          "added this to the <milestone> milestone"),
    _rule("demilestoned", r"removed THIS from the (?P<each>.+) milestone",
          "removed this from the <milestone> milestone"),
    _rule("milestoned", r"modified the milestones?: (?:(?P<undone>.+), )?(?P<each>.+)",
          "modified the milestones: <milestone>, <milestone>", "demilestoned"),
    _rule("milestoned", r"changed the milestone from (?P<undone>.+) to (?P<each>.+)",
          "changed the milestone from <milestone> to <milestone>", "demilestoned"),
    # People
    _rule("assigned", r"(?P<self>self-assigned THIS)(?: and unassigned (?P<undone>.+))?",
          "self-assigned this", "unassigned"),
    _rule("unassigned", r"(?P<self>removed their assignment)", "removed their assignment"),
    _rule("assigned", r"assigned (?P<each>.+?)(?: and unassigned (?P<undone>.+))?",
          "assigned <user> and unassigned <user>", "unassigned"),
    _rule("unassigned", r"unassigned (?P<each>.+)", "unassigned <user> and <user>"),
    _rule("review_requested", r"(?P<self>self-requested a review)", "self-requested a review"),
    _rule("review_requested", r"(?P<passive>review requested) due to (?P<note>.+)",
          "review requested due to automatic review settings"),
    _rule("review_requested", rf"requested (?:a )?reviews? from (?P<each>.+?){_OWNERS}{_WITHDRAWN}",
          "requested review from <user>, <user> and a team as code owners", "review_request_removed"),
    _rule("review_request_removed", r"(?P<self>removed their request for review)",
          "removed their request for review"),
    _rule("review_request_removed",
          r"removed (?:the )?(?:review )?requests? for (?:review from )?(?P<each>.+)",
          "removed the request for review from <user>"),
    _rule("review_dismissed", r"dismissed (?P<self>their) (?:stale )?review(?: via (?P<sha><sha>))?",
          "dismissed their stale review via <sha>"),
    _rule("review_dismissed",
          r"dismissed (?:stale reviews from )?(?P<each><user>.*?)(?: via (?P<sha><sha>))?",
          "dismissed <user>’s stale review via <sha>"),
    _rule("comment_deleted", r"deleted a comment(?: from (?P<each>.+))?", "deleted a comment from <user>"),
    _rule("user_blocked", r"(?:temporarily )?blocked (?P<each><user>).*", "temporarily blocked <user>"),
    _rule("mentioned", r"was mentioned", "was mentioned"),
    _rule("subscribed", r"subscribed(?: to THIS)?", "subscribed to this issue"),
    _rule("unsubscribed", r"unsubscribed(?: from THIS)?", "unsubscribed from this issue"),
    _rule("copilot_work_started",
          r"(?:Copilot )?started (?:work|reviewing)(?: on behalf of (?P<actor><user>))?",
          "Copilot started reviewing on behalf of <user>"),
    _rule("copilot_work_finished",
          r"(?:Copilot )?finished (?:work|reviewing)(?: on behalf of (?P<actor><user>))?",
          "Copilot finished work on behalf of <user>"),
    _rule("copilot_work_finished_failure",
          r"(?:Copilot )?stopped (?:work|reviewing) on behalf of (?P<actor><user>).*",
          "Copilot stopped work on behalf of <user> due to an error"),
    # Branches
    _rule("head_ref_force_pushed", rf"force-pushed the \S+ branch{_PUSH}",
          "force-pushed the <branch> branch 2 times, most recently from <sha> to <sha>"),
    _rule("head_ref_deleted", r"deleted the \S+ branch", "deleted the <branch> branch"),
    _rule("base_ref_deleted", r"deleted the (?:base )?branch(?: \S+)?", "deleted the branch <branch>"),
    _rule("head_ref_restored", r"restored the \S+ branch", "restored the <branch> branch"),
    _rule("base_ref_changed", r"changed the base branch(?: from (?P<old>\S+) to (?P<new>\S+))?",
          "changed the base branch from <branch> to <branch>"),
    _rule("automatic_base_change_succeeded", r"base automatically changed from (?P<old>\S+) to (?P<new>\S+)",
          "Base automatically changed from <branch> to <branch>"),
    _rule("automatic_base_change_failed", r"(?:automatic base change failed|base could not be .*changed).*",
          "Automatic base change failed"),
    # Merging by machine
    _rule("auto_squash_enabled", r"enabled auto-merge \(squash\)", "enabled auto-merge (squash)"),
    _rule("auto_rebase_enabled", r"enabled auto-merge \(rebase\)", "enabled auto-merge (rebase)"),
    _rule("auto_merge_enabled", r"enabled auto-merge.*", "enabled auto-merge"),
    _rule("auto_merge_disabled", r"disabled auto-merge|auto-merge was automatically disabled",
          "auto-merge was automatically disabled"),
    _rule("added_to_merge_queue", r"added THIS to the merge queue",
          "added this pull request to the merge queue"),
    _rule("removed_from_merge_queue",
          r"removed THIS from the merge queue(?: (?:due to |because )?(?P<note>.+))?",
          "removed this pull request from the merge queue due to failed status checks"),
    _rule("added_to_stack", r"added THIS to (?:a |the )?stack\b.*", "added this pull request to stack #4"),
    _rule("removed_from_stack", r"removed THIS from (?:a |the )?stack\b.*", "removed this from stack #4"),
    _rule("deployed", r"(?:temporarily )?deployed(?: to (?P<note>.+?))?(?: with .+)?",
          "temporarily deployed to Preview"),
    _rule("deployed",
          r"(?:had a problem deploying|requested a deployment|is deploying) to (?P<note>.+?)(?: with .+)?",
          "had a problem deploying to staging"),
    _rule("deployment_environment_changed", r"changed the deployment environment(?: .*?to (?P<note>.+))?",
          "changed the deployment environment to staging"),
    # Other items
    _rule("referenced", r"(?:added|pushed) (?:a commit|\d+ commits)(?: to .+)? that references?d? THIS",
          "pushed a commit to octo/fork that referenced this pull request"),
    _rule("cross-referenced", r"(?:mentioned|referenced) THIS(?: in .+)?|this was referenced",
          "mentioned this pull request"),
    _rule("connected", r"linked (?:an issue|a pull request)(?: (?P<each>.+))?",
          "linked an issue <ref> that may be closed by this pull request"),
    _rule("disconnected", r"(?:removed a link to|unlinked) (?:an issue|a pull request)(?: (?P<each>.+))?",
          "removed a link to an issue <ref>"),
    _rule("marked_as_duplicate",
          r"marked (?:THIS as a duplicate of|(?=.* as a duplicate of THIS))(?P<each>.+)",
          "marked this as a duplicate of <ref>"),
    _rule("unmarked_as_duplicate", r"(?:marked THIS as not|unmarked THIS as) a duplicate of (?P<each>.+)",
          "marked this as not a duplicate of <ref>"),
    _rule("sub_issue_added", r"added (?:a )?sub-issues?(?P<each>.*)", "added a sub-issue <ref>"),
    _rule("sub_issue_removed", r"removed (?:a )?sub-issues?(?P<each>.*)", "removed a sub-issue <ref>"),
    _rule("parent_issue_added", r"added a parent issue(?P<each>.*)", "added a parent issue <ref>"),
    _rule("parent_issue_removed", r"removed a parent issue(?P<each>.*)", "removed a parent issue <ref>"),
    _rule("blocked_by_added", r"marked THIS as blocked(?: by)?(?P<each>.*)",
          "marked this as blocked by <ref>"),
    _rule("blocked_by_removed", r"unmarked THIS as blocked(?: by)?(?P<each>.*)",
          "unmarked this as blocked by <ref>"),
    _rule("blocking_added", r"marked THIS as blocking(?P<each>.*)", "marked this as blocking <ref>"),
    _rule("blocking_removed", r"unmarked THIS as blocking(?P<each>.*)", "unmarked this as blocking <ref>"),
    # Housekeeping
    _rule("pinned", r"pinned THIS", "pinned this issue"),
    _rule("unpinned", r"unpinned THIS", "unpinned this issue"),
    _rule("issue_comment_pinned", r"pinned a comment.*", "pinned a comment"),
    _rule("issue_comment_unpinned", r"unpinned a comment.*", "unpinned a comment"),
    _rule("transferred", r"transferred THIS from (?P<note>.+)", "transferred this issue from octo/old"),
    _rule("converted_to_discussion", r"converted THIS (?:in)?to (?:a )?discussion.*",
          "converted this issue into discussion #9"),
    _rule("converted_from_draft", r"converted THIS from a draft issue", "converted this from a draft issue"),
    _rule("converted_note_to_issue", r"created THIS from a note in (?P<note>.+)",
          "created this issue from a note in Roadmap (To do)"),
    _rule("issue_type_added", r"added the (?P<note>.+) issue type", "added the Bug issue type"),
    _rule("issue_type_removed", r"removed the (?P<note>.+) issue type", "removed the Bug issue type"),
    _rule("issue_type_changed", r"changed the issue type from (?P<old>.+) to (?P<note>.+)",
          "changed the issue type from Bug to Task"),
    _rule("issue_field_added", r"set (?:the )?(?P<note>.+ to .+)", "set Priority to High"),
    _rule("issue_field_changed", r"changed the (?P<note>.+ field .+)", "changed the Priority field to Low"),
    _rule("issue_field_removed", r"cleared (?:the )?(?P<note>.+)", "cleared Priority"),
    # Projects come last, since their names can be anything. Only the classic ones name a column on adding.
    _rule("moved_columns_in_project", r"moved THIS from .+ to (?P<note>.+ in .+) via automation",
          "moved this from To do to Done in Roadmap via automation"),
    _rule("project_v2_item_status_changed", r"moved THIS (?:from .+? )?to (?P<note>.+ in .+)",
          "moved this from Todo to Done in Roadmap"),
    _rule("added_to_project", r"added THIS to (?P<note>.+ in .+?)(?: via automation)?",
          "added this to To do in Roadmap"),
    _rule("removed_from_project", r"removed THIS from (?P<note>.+ in .+?)(?: via automation)?",
          "removed this from Done in Roadmap"),
    _rule("added_to_project_v2", r"added THIS to (?P<note>.+)", "added this to Roadmap"),
    _rule("removed_from_project_v2", r"removed THIS from (?P<note>.+)", "removed this from Roadmap"),
)
# fmt: on

# How the sentence above a review starts.
_VERDICTS: dict[str, Verdict] = {
    "previously ": "dismissed",  # as in "previously approved these changes"
    "approved ": "approved",
    "requested changes": "changes_requested",
    "suggested changes": "changes_requested",
    "reviewed": "commented",
    "left ": "commented",
    "found potential problems": "commented",
    "commented": "commented",
}


def match_rule(shape: str) -> RuleMatch | None:
    for rule in RULES:
        if found := rule.pattern.fullmatch(shape):
            names = [name for name, text in found.groupdict().items() if text is not None]
            return RuleMatch(rule, {name: slice(*found.span(name)) for name in names})
    return None


def verdict_of(shape: str) -> Verdict | None:
    return next((verdict for start, verdict in _VERDICTS.items() if shape.startswith(start)), None)

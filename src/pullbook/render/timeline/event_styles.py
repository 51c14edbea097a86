"""How each kind of event is worded and drawn, and which events decide an item.

Takes an event, and gives its wording and icon from one table, which the page and the Markdown transcript
share. To word a new kind of event, add a line to it.
"""

from typing import NamedTuple

from pullbook.model import times
from pullbook.model.items import Event

OTHER_EVENT = "other event"
_CHANGES_OF_STATE = ("merged", "closed", "reopened")
_SECONDS_FROM_CLOSE_TO_MERGE = 5


class Style(NamedTuple):
    icon: str
    wording: str
    folds_as: str | None = OTHER_EVENT  # what a folded run calls it; None for what is never folded


def _project(verb: str) -> Style:
    return Style("board", f"{verb} ({{note}})|{verb}", "project change")


def _relation(wording: str, vague: str) -> Style:
    """X in the wording stands for the other item, or for `vague` where the dump does not name it."""
    named = wording.replace("X", "{ref}")
    unnamed = wording.replace("X", vague)
    return Style("link", f"{named}|{unnamed}")


STYLES = {
    "opened": Style("open", "opened this", None),
    "commented": Style("comment", "commented", None),
    "commit-commented": Style("comment", "commented on commit {sha}|commented on a commit", None),
    "review_comment": Style("comment", "commented", None),
    "reviewed": Style("eye", "reviewed", None),
    "approved": Style("check", "approved", None),
    "changes_requested": Style("changes", "requested changes", None),
    "dismissed": Style("eye", "left a review, since dismissed", None),
    "merged": Style("merged", "merged commit {sha} into {base}|merged commit {sha}|merged this", None),
    "closed": Style(
        "closed", "closed this in {sha}|closed this in {ref}|closed this as {reason}|closed this", None
    ),
    "reopened": Style("open", "reopened this", None),
    "ready_for_review": Style("eye", "marked this as ready for review", None),
    "convert_to_draft": Style("draft", "marked this as a draft", None),
    "committed": Style("commit", "", "commit"),
    "referenced": Style(
        "link",
        "mentioned this in commit {sha} {message} of {repo}|mentioned this in commit {sha} {message}"
        "|mentioned this in commit {sha} of {repo}|mentioned this in commit {sha}|mentioned this in a commit",
        "commit reference",
    ),
    "cross-referenced": Style("link", "mentioned this in {ref}|mentioned this elsewhere", "mention"),
    "labeled": Style("tag", "added {label}|added a label", "label change"),
    "unlabeled": Style("tag", "removed {label}|removed a label", "label change"),
    "milestoned": Style("flag", "added this to {milestone}|set a milestone", "milestone change"),
    "demilestoned": Style("flag", "removed this from {milestone}|removed the milestone", "milestone change"),
    "assigned": Style("person", "self-assigned this{self}|assigned {subject}|assigned someone", "assignment"),
    "unassigned": Style(
        "person", "removed their assignment{self}|unassigned {subject}|unassigned someone", "assignment"
    ),
    "review_requested": Style(
        "eye",
        "asked {subject} for a review|asked the {note} for a review|asked for a review",
        "review request",
    ),
    "review_request_removed": Style(
        "eye", "withdrew the review request to {subject}|withdrew a review request", "review request"
    ),
    "review_dismissed": Style(
        "changes",
        "dismissed the {review} by {subject} with commit {sha}|dismissed the {review} by {subject}: {note}"
        "|dismissed the {review} by {subject}|dismissed {a_review}: {note}|dismissed {a_review}",
        None,
    ),
    "renamed": Style("pencil", "changed the title from {old} to {new}|changed the title", "title change"),
    "head_ref_force_pushed": Style(
        "push", "force-pushed from {before} to {sha}|force-pushed to {sha}|force-pushed", "force-push"
    ),
    "base_ref_force_pushed": Style("push", "force-pushed the base branch", "force-push"),
    "head_ref_deleted": Style("branch", "deleted the branch {head}|deleted the branch"),
    "head_ref_restored": Style("branch", "restored the branch {head}|restored the branch"),
    "base_ref_deleted": Style("branch", "deleted the base branch"),
    "base_ref_changed": Style("branch", "changed the base from {old} to {new}|changed the base branch"),
    "automatic_base_change_succeeded": Style(
        "branch", "had the base changed automatically from {old} to {new}|had the base changed automatically"
    ),
    "automatic_base_change_failed": Style("branch", "could not have the base changed automatically"),
    "auto_merge_enabled": Style("merge", "enabled auto-merge"),
    "auto_squash_enabled": Style("merge", "enabled auto-merge (squash)"),
    "auto_rebase_enabled": Style("merge", "enabled auto-merge (rebase)"),
    "auto_merge_disabled": Style("merge", "disabled auto-merge: {note}|disabled auto-merge"),
    "added_to_merge_queue": Style("merge", "added this to the merge queue"),
    "removed_from_merge_queue": Style(
        "merge", "removed this from the merge queue: {note}|removed this from the merge queue"
    ),
    "added_to_stack": Style("branch", "added this to a stack"),
    "removed_from_stack": Style("branch", "removed this from a stack"),
    "deployed": Style("push", "deployed this to {note}|deployed this", "deployment"),
    "deployment_environment_changed": Style("push", "changed the deployment's environment", "deployment"),
    "copilot_work_started": Style("bot", "had Copilot start work"),
    "copilot_work_finished": Style("bot", "had Copilot finish its work"),
    "copilot_work_finished_failure": Style("bot", "had Copilot stop work after an error"),
    "comment_deleted": Style("comment", "deleted a comment by {subject}|deleted a comment"),
    "issue_comment_pinned": Style("flag", "pinned a comment"),
    "issue_comment_unpinned": Style("flag", "unpinned a comment"),
    "pinned": Style("flag", "pinned this"),
    "unpinned": Style("flag", "unpinned this"),
    "locked": Style("lock", "locked the conversation as {reason}|locked the conversation"),
    "unlocked": Style("lock", "unlocked the conversation"),
    "user_blocked": Style("lock", "blocked {subject}|blocked a user"),
    "transferred": Style("link", "transferred this from another repository", None),
    "converted_to_discussion": Style("comment", "converted this to a discussion", None),
    "converted_from_draft": Style("board", "made this from a project's draft"),
    "converted_note_to_issue": Style("board", "made this from a project's note"),
    "connected": _relation("linked X", "an issue or pull request"),
    "disconnected": _relation("unlinked X", "an issue or pull request"),
    "marked_as_duplicate": _relation("marked this as a duplicate of X", "another"),
    "unmarked_as_duplicate": _relation("marked this as no duplicate of X", "another"),
    "sub_issue_added": _relation("added X as a sub-issue", "an issue"),
    "sub_issue_removed": _relation("removed X as a sub-issue", "an issue"),
    "parent_issue_added": _relation("made X the parent", "an issue"),
    "parent_issue_removed": _relation("removed X as the parent", "an issue"),
    "blocked_by_added": _relation("marked this as blocked by X", "an issue"),
    "blocked_by_removed": _relation("marked this as no longer blocked by X", "an issue"),
    "blocking_added": _relation("marked this as blocking X", "an issue"),
    "blocking_removed": _relation("marked this as no longer blocking X", "an issue"),
    "issue_type_added": Style("tag", "set the type to {note}|set the type"),
    "issue_type_changed": Style("tag", "changed the type to {note}|changed the type"),
    "issue_type_removed": Style("tag", "removed the type {note}|removed the type"),
    "issue_field_added": Style("pencil", "set a field"),
    "issue_field_changed": Style("pencil", "changed a field"),
    "issue_field_removed": Style("pencil", "cleared a field"),
    "added_to_project": _project("added this to a project"),
    "added_to_project_v2": _project("added this to a project"),
    "removed_from_project": _project("removed this from a project"),
    "removed_from_project_v2": _project("removed this from a project"),
    "moved_columns_in_project": _project("moved this in a project"),
    "project_v2_item_status_changed": _project("changed its status in a project"),
    "unknown": Style(
        "unknown",
        "added or removed {label}|set or removed {milestone}"
        "|did something about {subject} that the dump does not name"
        "|{note}|did something that the dump does not name",
        "unnamed event",
    ),
}
_UNHEARD_OF = Style("dot", "{kind}")


def style_of(event: Event) -> Style:
    """A review with a verdict is drawn as that verdict."""
    if event.verdict and event.verdict != "commented":
        return STYLES[event.verdict]
    return STYLES.get(event.kind, _UNHEARD_OF)


def vaguest_wording(kind: str) -> str:
    """The kind's last wording, which needs no details. It says what an unknown event could be."""
    if kind not in STYLES:
        return kind
    return STYLES[kind].wording.rpartition("|")[2]


def is_decision(event: Event) -> bool:
    return event.kind in _CHANGES_OF_STATE or event.verdict not in (None, "commented")


def is_close_by_merge(event: Event, merged_at: str | None) -> bool:
    """GitHub records a close beside each merge."""
    if event.kind != "closed" or not merged_at or not event.at or not times.is_exact(event.at):
        return False
    return times.between(event.at, merged_at) < _SECONDS_FROM_CLOSE_TO_MERGE

"""Decodes a github-metadata-backup file without the fields that no reader uses, which are most of it.

A field that `rest_events` starts to use must be added here. A test compares the two.
"""

import re
from types import GenericAlias
from typing import Any, TypedDict

import msgspec

from pullbook.read.backups import is_metadata_backup
from pullbook.read.vocabulary import Json

_START = re.compile(rb'\{\s*"type":\s*"(?:pull|issue)"')


def _keeping(names: str, **shaped: Any) -> Any:
    return TypedDict("Fields", dict.fromkeys(names.split(), Any) | shaped, total=False)  # type: ignore[operator]


_ACCOUNT = _keeping("id login type html_url") | None
_SOURCE = _keeping("type", issue=_keeping("id url html_url title pull_request") | None) | None
_EVENT_FIELDS = (
    "event id html_url created_at updated_at submitted_at body reactions minimized state "
    "sha commit commit_id commit_url author committer message comments "
    "pull_request_review_id in_reply_to_id path diff_hunk line start_line position "
    "original_line original_start_line original_position "
    "label milestone rename assignee assigner requested_team requested_reviewer dismissed_review "
    "project_card issue_type prev_issue_type state_reason lock_reason "
    "sub_issue parent_issue blocking blocked_by subject"
)
_EVENT = _keeping(_EVENT_FIELDS, user=_ACCOUNT, actor=_ACCOUNT, source=_SOURCE)
_EVENTS = GenericAlias(list, _EVENT) | None
_decode = msgspec.json.Decoder(_keeping("type pull issue", events=_EVENTS, comments=_EVENTS)).decode


def decode(data: bytes) -> Json | None:
    """None for any other file, or one with a surprise in it."""
    if not _START.match(data):
        return None
    try:
        value: Json = _decode(data)
    except (ValueError, RecursionError):
        return None
    return value if is_metadata_backup(value) else None

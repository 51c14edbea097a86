"""Takes a JSON record that looks much like a pull request or an issue, and says what else it is.

Other forges use many of GitHub's field names, and so do its discussions. Read as items, they would give
pages that look right and are wrong.
"""

import re

from pullbook.model import addresses
from pullbook.model.items import GITHUB
from pullbook.read.formats.api_values import Json

GITEA = "Gitea, Forgejo or Gogs"
# Whoever gives these meant them as dumps. GitHub's other records merely lie beside the dumps.
OTHER_FORGES = (GITEA, "GitLab", "Bitbucket", "Azure DevOps", "Gitee")

# A record is of the first kind whose keys it has, all of them.
_KINDS_BY_KEYS = (
    ({"iid", "project_id"}, "GitLab"),
    ({"iid", "title"}, "GitLab"),
    ({"noteable_type"}, "GitLab"),
    ({"links", "created_on"}, "Bitbucket"),
    ({"pullRequestId", "sourceRefName"}, "Azure DevOps"),
    ({"number", "is_locked"}, GITEA),
    ({"original_author_id"}, GITEA),
    ({"number", "category", "comment_data"}, "discussion"),
    ({"number", "answerChosenAt"}, "discussion"),
    ({"tag_name"}, "release"),
    ({"tagName"}, "release"),
    ({"head_sha", "pull_requests"}, "workflow or check run"),
    ({"subject", "unread"}, "notification"),
    ({"ghsa_id"}, "security notice"),
)
_DISCUSSION = re.compile(r"/discussions/[0-9]+")


def kind_of(record: Json) -> str | None:
    """The forge that a record is from, or what it is on GitHub. None if it may be part of a dump."""
    keys = record.keys()
    for telling, kind in _KINDS_BY_KEYS:
        if keys >= telling:
            return kind
    page = addresses.parse(record.get("html_url") or record.get("url"))
    if page and page.host == "gitee.com":
        return "Gitee"
    if is_from_gitea(record, page):
        return GITEA
    return "discussion" if is_discussion(record) else None


def is_discussion(record: Json) -> bool:
    if page := addresses.parse(record.get("html_url") or record.get("url")):
        return not page.number and bool(_DISCUSSION.fullmatch(page.rest))
    has_category = "number" in record and isinstance(record.get("category"), dict)
    return has_category or record.get("__typename") == "Discussion"


def is_from_gitea(record: Json, page: addresses.Address | None) -> bool:
    """Its API copies GitHub's, but has its own paths, and gives an account's name twice."""
    if page and page.host == GITHUB:
        return False
    if "/api/v1/repos/" in str(record.get("url")):
        return True
    if page and page.number and f"/pulls/{page.number}" in str(record.get("html_url")):
        return True
    account = record.get("user") or record.get("owner")
    return isinstance(account, dict) and account.keys() >= {"login", "username"}

"""Serves real items, saved from the REST API by github-metadata-backup, through the fake GitHub."""

import json

from fetch.fake_repository import reactions, user

from pullbook.model import times

_TYPES = {"renamed": "RenamedTitleEvent", "cross-referenced": "CrossReferencedEvent"}


def serve_backup(github, name, paths):
    repo = github.add_repository(name)
    github.clock += 3_650 * times.DAY  # later than any backup
    for path in paths:
        _add_item(repo, json.loads(path.read_bytes()))
    return repo


def _account(record):
    if not record or record["login"] == "ghost":
        return None
    # GraphQL names an app as its address does; REST can have another name, such as Copilot.
    return user(record["html_url"].rpartition("/")[2], record["type"])


def _add_item(repo, backup):
    record = backup[backup["type"]]
    milestone = record.get("milestone")
    fields = {
        "id": record["node_id"],
        "title": record["title"],
        "body": record.get("body") or "",
        "author": _account(record.get("user")),
        "authorAssociation": record.get("author_association", "NONE"),
        "state": "MERGED" if record.get("merged_at") else record["state"].upper(),
        "labels": record.get("labels", []),
        "assignees": [_account(each) for each in record.get("assignees", [])],
        "milestone": milestone and {"number": milestone["number"], "title": milestone["title"]},
        **{f"{name}At": record.get(f"{name}_at") for name in ("created", "updated", "closed", "merged")},
    }
    if backup["type"] == "issue":
        item = repo.issue(record["number"], **fields)
    else:
        # The backup has only the number of changed files, which is what decides the quota.
        file = {"additions": 0, "deletions": 0, "changeType": "MODIFIED"}
        item = repo.pull(
            record["number"],
            isDraft=record.get("draft", False),
            baseRefName=record["base"]["ref"],
            headRefName=record["head"]["ref"],
            mergedBy=_account(record.get("merged_by")),
            files=[{"path": f"file-{n}", **file} for n in range(record["changed_files"])],
            **fields,
        )
    for event in backup["events"]:
        _add_event(repo, item, event)
    _add_threads(repo, item, backup.get("comments", []))


def _spoken(record):
    fields = {"id": record["node_id"], "url": record["html_url"], "author": _account(record.get("user"))}
    return fields | {
        "createdAt": record.get("created_at") or record["submitted_at"],
        "authorAssociation": record.get("author_association", "NONE"),
        "reactionGroups": reactions(),
    }


def _add_event(repo, item, event):
    kind = event["event"]
    type = _TYPES.get(kind) or kind.title().replace("_", "") + "Event"
    if kind == "commented":
        repo.comment(item, event.get("body") or "", **_spoken(event))
    elif kind == "reviewed":
        fields = _spoken(event) | {"submittedAt": event["submitted_at"]}
        repo.review(item, event["state"].upper(), event.get("body") or "", **fields)
    elif kind == "committed":
        author = {"name": event["author"]["name"]}
        repo.commit(
            item, event["message"], oid=event["sha"], committedDate=event["committer"]["date"], author=author
        )
    elif type in repo.github.schema.type_map and event.get("node_id"):
        commit = event.get("commit_id") and {"oid": event["commit_id"], "messageHeadline": ""}
        repo.event(
            item,
            type,
            id=event["node_id"],
            url=f"{item['url']()}#event-{event['id']}",
            actor=_account(event.get("actor")),
            createdAt=event["created_at"],
            commit=commit,
            afterCommit=commit,
            commitRepository=repo.node,
            label=event.get("label"),
            assignee=_account(event.get("assignee")),
            requestedReviewer=_account(event.get("requested_reviewer")),
            milestoneTitle=event.get("milestone", {}).get("title"),
            previousTitle=event.get("rename", {}).get("from"),
            currentTitle=event.get("rename", {}).get("to"),
            **dict.fromkeys(("source", "subject"), item),
            **dict.fromkeys(("headRefName", "mergeRefName"), "branch"),
        )


def _add_threads(repo, item, comments):
    threads = {}
    for comment in sorted(comments, key=lambda each: each["id"]):
        root = comment.get("in_reply_to_id") or comment["id"]
        if root not in threads:
            threads[root] = repo.thread(item, path=comment["path"], originalLine=comment.get("original_line"))
        threads[comment["id"]] = threads[root]
        review = comment.get("pull_request_review_id")
        review = review and {"url": f"{item['url']()}#pullrequestreview-{review}"}
        fields = _spoken(comment) | {"diffHunk": comment.get("diff_hunk", ""), "pullRequestReview": review}
        repo.reply(item, threads[root], comment.get("body") or "", **fields)

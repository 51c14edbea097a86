"""Builds the repositories that the fake GitHub serves."""

import base64
import itertools

import msgspec
from fetch.fake_schema import Refusal

EARLIER = "2026-01-05T10:00:00Z"
REACTIONS = ("THUMBS_UP", "THUMBS_DOWN", "LAUGH", "HOORAY", "CONFUSED", "HEART", "ROCKET", "EYES")


def user(login, type="User"):
    return {"__typename": type, "login": login}


def reactions(**counts):
    return [{"content": name, "reactors": {"totalCount": counts.get(name, 0)}} for name in REACTIONS]


class FakeRepository:
    def __init__(self, github, name, web="https://github.com", **fields):
        self.github, self.web = github, web
        self.id = 7_000 + len(github.nodes)
        self._ids = itertools.count(101)
        defaults = {"databaseId": self.id, "isPrivate": False, "hasIssuesEnabled": True}
        defaults["hasPullRequestsEnabled"] = True
        lists = {"pullRequests": [], "issues": [], "labels": [], "milestones": [], "releases": []}
        self.node = self.add("Repository", defaultBranchRef={"name": "main"}, **defaults | lists | fields)
        self.node["issueOrPullRequest"] = self._by_number
        self.rename(name)

    def _by_number(self, number):
        items = self.node["pullRequests"] if self.node["hasPullRequestsEnabled"] else []
        items = items + (self.node["issues"] if self.node["hasIssuesEnabled"] else [])
        missing = Refusal("NOT_FOUND", f"No issue or pull request has the number {number}.")
        return next((item for item in items if item["number"] == number), missing)

    def rename(self, name):
        self.node.update(nameWithOwner=name, url=f"{self.web}/{name}")
        self.github.repositories[name.lower()] = self

    def add(self, type, anchor=None, database_id=None, **fields):
        """A node with an id in GitHub's form. `anchor` is its item and the prefix of its anchor there."""
        number = database_id or next(self._ids)
        packed = base64.urlsafe_b64encode(msgspec.msgpack.encode([0, self.id, number])).decode().rstrip("=")
        node = {"__typename": type, "id": f"N_{packed}", "createdAt": EARLIER}
        if anchor:
            node["url"] = lambda: f"{anchor[0]['url']()}#{anchor[1]}{number}"
        node |= fields
        self.github.nodes[node["id"]] = node
        return node

    def pull(self, number, **fields):
        defaults = {"isDraft": False, "baseRefName": "main", "headRefName": f"topic-{number}"}
        defaults |= {"headRefOid": "a" * 40, "isCrossRepository": False, "additions": 1, "deletions": 0}
        defaults |= {"headRepositoryOwner": user("acme", "Organization"), "reviewThreads": []}
        defaults |= {"changedFiles": len(fields.get("files", ())), "commits": [], "mergeable": "MERGEABLE"}
        return self._item("PullRequest", "pullRequests", "pull", number, defaults | fields)

    def issue(self, number, **fields):
        return self._item("Issue", "issues", "issues", number, fields)

    def _item(self, type, list_name, path, number, fields):
        defaults = {"title": f"Change {number}", "body": "", "state": "OPEN", "updatedAt": EARLIER}
        defaults |= {"author": user("author"), "timelineItems": [], "reactionGroups": reactions()}
        defaults["authorAssociation"] = "CONTRIBUTOR"
        defaults["url"] = lambda: f"{self.node['url']}/{path}/{number}"
        node = self.add(type, number=number, repository=self.node, **defaults | fields)
        node["assignedActors"] = node.get("assignees", [])
        node["assignees"] = [
            each for each in node["assignedActors"] if not each or each["__typename"] != "Bot"
        ]
        self.node[list_name].append(node)
        return node

    def text(self, type, item, prefix, body, fields):
        defaults = {"author": user("reviewer"), "isMinimized": False, "reactionGroups": reactions()}
        defaults["authorAssociation"] = "MEMBER"
        return self.add(type, (item, prefix), body=body, **defaults | fields)

    def comment(self, item, body, **fields):
        return _append(item, self.text("IssueComment", item, "issuecomment-", body, fields))

    def review(self, item, state, body="", **fields):
        fields = {"state": state, "submittedAt": None if state == "PENDING" else EARLIER} | fields
        return _append(item, self.text("PullRequestReview", item, "pullrequestreview-", body, fields))

    def event(self, item, type, **fields):
        defaults = {"actor": user("maintainer")}
        return _append(item, self.add(type, (item, "event-"), **defaults | fields))

    def commit(self, item, message, **fields):
        git = {"oid": f"{next(self._ids):040x}", "message": message, "authoredDate": EARLIER}
        git |= {"committedDate": EARLIER, "author": {"name": "Author", "user": user("author")}} | fields
        item["commits"].append(git)
        return _append(item, self.add("PullRequestCommit", commit=git))

    def thread(self, item, *bodies, **fields):
        defaults = {"isResolved": False, "isOutdated": False, "path": "src/app.py", "originalLine": 2}
        thread = self.add("PullRequestReviewThread", comments=[], **defaults | fields)
        item["reviewThreads"].append(thread)
        for body in bodies:
            self.reply(item, thread, body)
        return thread

    def reply(self, item, thread, body, **fields):
        defaults = {"state": "SUBMITTED", "diffHunk": "@@ -1,2 +1,2 @@\n import os\n+import sys"}
        defaults["replyTo"] = next(iter(thread["comments"]), None)
        thread["comments"].append(
            self.text("PullRequestReviewComment", item, "discussion_r", body, defaults | fields)
        )
        return thread["comments"][-1]

    def milestone(self, number, title, **fields):
        node = self.add("Milestone", number=number, title=title, state="OPEN", updatedAt=EARLIER, **fields)
        for name in ("issues", "pullRequests"):
            node[name] = lambda name=name, **_: [e for e in self.node[name] if e.get("milestone") is node]
        self.node["milestones"].append(node)
        return node

    def release(self, tag, description, **fields):
        defaults = {"name": tag, "isDraft": False, "isPrerelease": False, "author": user("maintainer")}
        defaults |= {
            "publishedAt": EARLIER,
            "updatedAt": EARLIER,
            "url": f"{self.node['url']}/releases/tag/{tag}",
        }
        node = self.add("Release", tagName=tag, description=description, **defaults | fields)
        self.node["releases"].append(node)
        return node

    def touch(self, item, **fields):
        item.update(updatedAt=self.github.now, **fields)

    def delete_comment(self, item, comment):
        item["timelineItems"].remove(comment)
        del self.github.nodes[comment["id"]]
        self.touch(item)

    def remove(self, item, rest_answer):
        self.node["issues" if item["__typename"] == "Issue" else "pullRequests"].remove(item)
        del self.github.nodes[item["id"]]
        self.github.files[f"/repos/{self.node['nameWithOwner']}/issues/{item['number']}"] = rest_answer


def _append(item, entry):
    item["timelineItems"].append(entry)
    return entry


def with_a_whole_story(repo):
    """A merged pull request and the issue that it closes, with one of most things."""
    bug = {"name": "bug", "color": "d73a4a", "description": "Something is wrong"}
    repo.node["labels"].append(bug)
    milestone = repo.milestone(1, "1.0", dueOn="2026-02-01T00:00:00Z")
    end = "2026-01-07T09:30:00Z"
    ended = {"closedAt": end, "updatedAt": end, "milestone": milestone}
    issue = repo.issue(1, title="Crash on empty input", state="CLOSED", stateReason="COMPLETED", **ended)
    repo.issue(3, title="Document the parser", milestone=milestone)
    pull = repo.pull(
        2,
        title="Accept empty input",
        body="Fixes #1. Ünïcode too.",
        state="MERGED",
        mergedAt=end,
        mergedBy=user("maintainer"),
        mergeCommit={"oid": "b" * 40},
        headRepositoryOwner=user("author"),
        isCrossRepository=True,
        labels=[bug],
        assignees=[user("author")],
        reviewRequests=[{"requestedReviewer": {"__typename": "Team", "combinedSlug": "acme/core"}}],
        closingIssuesReferences=[issue],
        files=[{"path": "src/app.py", "additions": 1, "deletions": 0, "changeType": "MODIFIED"}],
        reactionGroups=reactions(ROCKET=1),
        **ended,
    )
    repo.commit(pull, "Accept empty input")
    repo.event(pull, "LabeledEvent", label=bug)
    repo.event(pull, "MilestonedEvent", milestoneTitle="1.0")
    repo.comment(pull, "Coverage is unchanged.", author=user("coverage", "Bot"))
    repo.comment(pull, "Thanks!", author=None, reactionGroups=reactions(THUMBS_UP=2))
    review = repo.review(pull, "APPROVED", "One question.")
    thread = repo.thread(pull, isResolved=True, resolvedBy=user("author"))
    repo.reply(pull, thread, "Is this needed?", pullRequestReview=review)
    repo.reply(pull, thread, "Yes.", author=user("author"), reactionGroups=reactions(HEART=1))
    repo.event(pull, "HeadRefForcePushedEvent", beforeCommit={"oid": "c" * 40}, afterCommit={"oid": "a" * 40})
    repo.event(pull, "MergedEvent", commit={"oid": "b" * 40}, mergeRefName="main", createdAt=end)
    repo.event(issue, "CrossReferencedEvent", source=pull, willCloseTarget=True)
    repo.event(issue, "ClosedEvent", closer=pull, stateReason="COMPLETED", createdAt=end)
    return pull

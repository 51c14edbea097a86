"""Takes the title of an excluded item out of the places where git, GitHub or a bot has repeated it.

`Revert "Add a gear (#6)"` becomes `Revert "(left out)"`. What people wrote in their own words stays.
"""

import re

from pullbook.config.exclusions import Exclusions
from pullbook.model.history import Commit
from pullbook.model.items import Item, all_events
from pullbook.text import titles
from pullbook.text.commit_messages import LISTED_AUTHOR, LISTED_SUBJECT, picked_from, pulls_named

MARK = "(left out)"

_DEEPEST_NESTING = 20
_LONGEST_LINE = 1000
_REVERT_BRANCH = re.compile(r"(?P<start>(?:[^:]+:)?revert)-(?P<number>[0-9]{1,9})-.+")


class ExclusionsWithTitles(Exclusions):
    """The settings' exclusions, and what the dumps and clones say of those items."""

    titles: dict[str, bool] = {}  # with the subjects of their commits; each says whether it is distinctive
    issues: list[str] = []  # the items that are no pull requests, so that "(#6)" marks no commit as theirs

    def add_item(self, item: Item) -> None:
        if item.type == "issue":
            self.issues.append(f"{item.repo}#{item.number}".lower())
            return
        self.add_title(item.title)
        for event in item.timeline:
            if event.kind == "renamed":
                self.add_title(event.old)
            elif event.kind == "committed" and event.message:
                self.add_title(event.message.partition("\n")[0])

    def add_title(self, title: str | None) -> None:
        if words := titles.comparable(title or ""):
            self.titles[words] = len(words.split()) >= titles.FEWEST_TELLING_WORDS

    def covers_pull(self, repo: str, number: int) -> bool:
        return self.covers(repo, number) and f"{repo}#{number}".lower() not in self.issues

    def hide_in_item(self, item: Item) -> None:
        repo = item.repo or ""
        could_be_backport = item.base not in (None, "main", "master", item.default_branch)
        is_copy = could_be_backport and self._is_distinctive(item.title or "")
        item.title = item.title and self.hide_in_title(item.title, repo, is_copy)
        item.body = item.body and self._hide_in_text(item.body, repo)
        branch = _REVERT_BRANCH.fullmatch(item.head or "")  # GitHub repeats the other's branch there
        if branch and self.covers(repo, int(branch["number"])):
            item.head = branch["start"]
        refs = list(item.closes or ())
        for event in all_events(item):
            event.body = event.body and self._hide_in_text(event.body, repo)
            event.message = event.message and self._hide_in_message(event.message, event.repo or repo)
            if event.kind == "renamed":
                event.old = event.old and self.hide_in_title(event.old, repo)
                event.new = event.new and self.hide_in_title(event.new, repo)
            for link in event.links or ():
                link.text = self.hide_in_title(link.text, repo)
            refs += filter(None, [event.ref])
        for ref in refs:
            ref.title = ref.title and self.hide_in_title(ref.title, ref.repo)

    def hide_in_commit(self, commit: Commit, repo: str) -> None:
        commit.subject = self._hide_in_subject(commit.subject, repo, bool(commit.picked_from))
        for name in commit.pulls:
            name.title = name.title and self.hide_in_title(name.title, repo)

    def _hide_in_subject(self, subject: str, repo: str, is_picked: bool) -> str:
        """Unlike a title, a commit's subject that ends in "(#6)" is that pull request's."""
        is_repeated = self._is_distinctive(subject) and not titles.split_numbers(subject).endings
        return self.hide_in_title(
            subject, repo, is_picked or is_repeated or self._names_excluded(subject, repo)
        )

    def hide_in_title(self, title: str, repo: str, is_copy: bool = False, depth: int = 0) -> str:
        """`is_copy` says that it repeats some other title, so that even a common one is hidden."""
        if depth > _DEEPEST_NESTING or len(title) > _LONGEST_LINE:
            return title
        if self._is_excluded(title, repo, is_copy):
            endings = titles.split_numbers(title).endings
            return " ".join([MARK, *(each for each in endings if not self._names_excluded(each, repo))])
        if quoted := titles.ANY_QUOTATION.search(title):
            inner = self.hide_in_title(quoted["title"], repo, True, depth + 1)
            title = title[: quoted.start("title")] + inner + title[quoted.end("title") :]
            return titles.FURTHER_QUOTATION.sub(
                lambda each: MARK if self._is_excluded(each[0], repo, True) else each[0], title
            )
        if prefix := titles.ANY_PREFIX.match(title) or LISTED_SUBJECT.match(title):
            return prefix[0] + self.hide_in_title(title[prefix.end() :], repo, True, depth + 1)
        return title

    def _hide_in_message(self, message: str, repo: str) -> str:
        subject, *body = message.split("\n")
        subject = self._hide_in_subject(subject, repo, bool(picked_from(message)))
        if subject.startswith(MARK):  # it is the item's own commit, or a copy
            return subject
        is_merge = subject.startswith("Merge ")  # its body starts with a title
        return "\n".join([subject, *(self.hide_in_title(line, repo, is_merge) for line in body)])

    def _hide_in_text(self, text: str, repo: str) -> str:
        """GitHub fills a description with commit messages, and bots list commits."""
        if not titles.ANY_QUOTATION.search(text):
            return text
        lines = text.split("\n")
        return "\n".join(
            self.hide_in_title(line, repo) if titles.ANY_QUOTATION.search(line) else line for line in lines
        )

    def _is_excluded(self, title: str, repo: str, is_copy: bool) -> bool:
        words = titles.comparable(title)
        if self._names_excluded(title, repo) and (is_copy or words in self.titles):
            return True
        if is_copy and words.endswith("…") and len(words) > len(MARK):
            return any(whole.startswith(words[:-1]) for whole in self.titles)
        # With a number, a common title is another's.
        if is_copy and not titles.split_numbers(title).endings:
            return words in self.titles or titles.comparable(LISTED_AUTHOR.sub("", words)) in self.titles
        return is_copy and self._is_distinctive(title)

    def _is_distinctive(self, title: str) -> bool:
        return self.titles.get(titles.comparable(title), False)

    def _names_excluded(self, subject: str, repo: str) -> bool:
        names = pulls_named(subject[:_LONGEST_LINE].rstrip(), "")
        return any(self.covers_pull(name.repo or repo, name.number) for name in names)

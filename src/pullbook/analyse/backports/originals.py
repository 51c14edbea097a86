"""Checks what a pull request's wording suggests against the dumps, and gives its original.

A repeated title or a trailing number is only a hint: the other pull request must be the only one that fits,
be for another branch, and be close enough in time.
"""

from pullbook.analyse.catalogue import Catalogue, Repo
from pullbook.analyse.relations.phrases import Claim
from pullbook.analyse.relations.repeated_titles import PullsByTitle, is_called_much_like
from pullbook.analyse.summary import Key, Summary
from pullbook.model import times
from pullbook.text import titles

_BACKPORTED_WITHIN = 365 * times.DAY
_REPEATED_WITHIN = 60 * times.DAY  # after that, "Update the parsers" is a new change under an old title


def could_be_backport(pull: Summary, claim: Claim, original: Summary | None, repo: Repo) -> bool:
    if not pull.base:
        return not claim.sha  # commits are cherry-picked for many reasons
    if repo.is_default_branch(pull.base):
        return False
    is_same_branch = original and original.repo == pull.repo and original.base == pull.base
    return not is_same_branch


def guessed_original(
    pull: Summary, guess: Claim, catalogue: Catalogue, by_title: PullsByTitle, has_named_one: bool
) -> Key | None:
    """By the number that ends a repeated title, or else by the title. `has_named_one`: it has an original."""
    title = guess.repeats or ""
    if guess.number:
        if catalogue.repo_name(guess.repo or "") != pull.repo:
            return None
        other = catalogue.items.get((pull.repo, guess.number))
        if not other:
            return (pull.repo, guess.number) if guess.is_marked else None
        if other.type == "pull" and other is not pull:  # or else the number is the issue's, or its own
            return other.key if guess.is_marked or is_called_much_like(other, title) else None
    if has_named_one and title == titles.read_title(pull.title or "", pull.base).bare:
        return None
    repo = catalogue.repos[pull.repo]
    alike = [each for each in by_title.called(title) if repo.is_default_branch(each.base)]
    return _only_original(pull, alike, title, guess.is_marked)


def _only_original(backport: Summary, alike: list[Summary], title: str, is_marked: bool) -> Key | None:
    # Some projects land a pull request by closing it. Elsewhere a closed one is an earlier attempt.
    standing = [pull for pull in alike if pull.state != "closed"] or (alike if is_marked else [])
    if len(standing) != 1 or not _could_follow(backport, standing[0], is_marked):
        return None
    is_telling = len(title.split()) >= titles.FEWEST_TELLING_WORDS or standing[0].author == backport.author
    return standing[0].key if is_marked or is_telling else None


def _could_follow(backport: Summary, original: Summary, is_marked: bool) -> bool:
    if backport.closed_at and original.created_at and original.created_at[:10] > backport.closed_at[:10]:
        return False
    if not backport.created_at or not original.closed_at:
        return True
    delay = times.seconds(backport.created_at) - times.seconds(original.closed_at)
    return delay < (_BACKPORTED_WITHIN if is_marked else _REPEATED_WITHIN)

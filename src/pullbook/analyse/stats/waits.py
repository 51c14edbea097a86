"""Adds up whose move recent pull requests were, and how many wait for each reviewer.

It replays them under the queue's own rules, so that the overview can say where the time goes.
"""

from collections import Counter
from collections.abc import Sequence

from pullbook.analyse.catalogue import Repo
from pullbook.analyse.stats.cohorts import watched_until
from pullbook.analyse.stats.figures import FEWEST
from pullbook.analyse.summary import Summary
from pullbook.analyse.turns.acts import SPEECH, unpacked_acts
from pullbook.analyse.turns.maintainers import Maintainers
from pullbook.analyse.turns.review_state import Roles
from pullbook.analyse.turns.rules import waits_of
from pullbook.analyse.turns.turn import Turn, WaitsOn
from pullbook.config.settings import Settings
from pullbook.model import times
from pullbook.model.record import Record


class TimeSpent(Record):
    pulls: int
    seconds: dict[WaitsOn, int]  # summed over them, by whose move it was


class ReviewerLoad(Record):
    login: str
    waiting: int  # open pull requests, not dormant, that wait for their review or merge
    reviewed: int  # those that they reviewed or commented on lately


def time_spent(
    repo: Repo,
    since: str,
    bots: frozenset[str],
    settings: Settings,
) -> TimeSpent | None:
    """Of people's pull requests that became ready since then, up to their end or that of the dumps."""
    maintainers = Maintainers(repo, bots)
    recent = [pull for pull in repo.pulls if (pull.metrics.start or "") >= since]
    pulls = [pull for pull in recent if _can_be_replayed(pull) and (pull.author or "").lower() not in bots]
    seconds: Counter[WaitsOn] = Counter()
    for pull in pulls:
        until = pull.closed_at or watched_until(pull, repo) or ""
        for wait in waits_of(pull, until, maintainers, settings):
            seconds[wait.on] += times.between(wait.since, wait.until)
    return TimeSpent(len(pulls), dict(seconds)) if len(pulls) >= FEWEST and seconds.total() else None


def _can_be_replayed(pull: Summary) -> bool:
    """An unseen approval or push would charge the time after it to the wrong side."""
    has_known_end = pull.is_open or bool(pull.closed_at)
    return has_known_end and pull.knows_conversation and pull.knows_verdicts and pull.knows_pushes


def reviewer_loads(repo: Repo, turns: Sequence[Turn], since: str, bots: frozenset[str]) -> list[ReviewerLoad]:
    """Those with the most waiting come first."""
    live = [turn for turn in turns if turn.on in ("reviewers", "merger") and turn.pace != "dormant"]
    waiting = Counter(login for turn in live for login in turn.who if login.lower() not in bots)
    maintainers = Maintainers(repo, bots).known_at(None)
    reviewed: Counter[str] = Counter()
    for pull in repo.pulls:
        if (pull.active_at or "") >= since:
            acts = unpacked_acts(pull.acts)
            roles = Roles(pull, maintainers, bots)
            said = [act for act in acts if act.kind in SPEECH and act.at >= since]
            reviewed.update({act.actor for act in said if act.actor and roles.is_maintainers(act)})
    loads = [ReviewerLoad(login, waiting[login], reviewed[login]) for login in waiting | reviewed]
    return sorted(loads, key=lambda load: (-load.waiting, -load.reviewed, load.login))

"""Takes the logins in the dumps and the settings, and decides which accounts are bots.

Much automation runs under a user's account, and only its name shows it. The answer holds for all items, as
many formats do not mark bots.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple


class Bots(NamedTuple):
    """Logins in lower case."""

    every: list[str]
    presumed: frozenset[str]  # those of them that only their name gives away


# GitHub's own apps, which gh prints without any mark of a bot.
_GITHUBS = {
    "copilot",
    "copilot-pull-request-reviewer",
    "copilot-swe-agent",
    "dependabot",
    "github-actions",
    "github-advanced-security",
    "github-merge-queue",
}
# Those that the pattern below does not catch.
_WELL_KNOWN = {
    "allcontributors",
    "ansibot",
    "appveyorbot",
    "azure-pipelines",
    "bors",
    "cla-assistant",
    "claassistant",
    "claassistantio",
    "cockroach-teamcity",
    "codacy-badger",
    "codeclimate",
    "codecov",
    "codecov-commenter",
    "codecov-io",
    "coderabbitai",
    "coveralls",
    "dependabot-preview",
    "dnfclas",
    "drahtbot",
    "elasticmachine",
    "fossabot",
    "gitter-badger",
    "googlebot",
    "gopherbot",
    "greenkeeper",
    "homu",
    "houndci",
    "imgbot",
    "imgbotapp",
    "linux-foundation-easycla",
    "llvmbot",
    "marvim",
    "meeseeksmachine",
    "mergify",
    "miss-islington",
    "msftclas",
    "netlify",
    "pep8speaks",
    "renovate",
    "rfcbot",
    "rust-highfive",
    "rust-log-analyzer",
    "rust-timer",
    "rustbot",
    "sonarcloud",
    "sonarqubecloud",
    "sparkqa",
    "the-knights-who-say-ni",
    "weblate",
}
_TASK = (
    "auto|backport|build|cherry-?pick|ci|cla|deploy|github|lint|merge|release|review|stale|sync|test|triage"
)
_PLAINLY_NAMED = re.compile(
    rf"""
    (?: (?:^|[-_]) (?i:bot|automation|bors)                 # snyk-bot, but not abbot
      | (?<=[A-Za-z0-9]) Bot | (?<=[a-z0-9]) BOT            # ReviewBot, but not Talbot or TALBOT
      | (?i: (?:{_TASK}) [-_]? (?:ro)?bot )                 # k8s-ci-robot, but not fractal-robot
      | [-_] (?:ci|CI|releaser|discourse|autoroll)          # swift-ci
    )
    [-_]? [0-9]* $
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=4096)
def is_named_like_a_bot(login: str) -> bool:
    is_team = "/" in login
    return not is_team and (login.lower() in _WELL_KNOWN or bool(_PLAINLY_NAMED.search(login)))


def settle_bots(marked: Iterable[str], named_like_bots: Iterable[str], people: Iterable[str]) -> Bots:
    """`marked` are those that a dump or the settings call bots. `people` overrules both kinds."""
    known = _GITHUBS.union(marked).difference(people)
    presumed = frozenset(named_like_bots).difference(known, people)
    return Bots(sorted(known | presumed), presumed)

"""Writes what the Action shows on its run's page: the queue's counts and the last seven days.

GitHub limits the size of that page, so a long digest is shortened.
"""

from pullbook.analyse.digest.daily_activity import DailyActivity
from pullbook.analyse.digest.periods import period_between
from pullbook.analyse.digest.records import Digest
from pullbook.analyse.findings import Findings
from pullbook.analyse.turns.queue import caveat, piles
from pullbook.config.release_notes import Layout
from pullbook.export.digest_text import digest_as_markdown, digests_as_markdown, opening

# GitHub refuses a step's summary of over 1 MiB, and the Action adds its logs to this.
MOST_BYTES = 500_000
_CUT = "This is too long to show in full. The site’s Activity pages and `pullbook digest` have the rest.\n"


def job_summary(findings: Findings, layout: Layout) -> str:
    return "\n".join(filter(None, (_queue(findings), _week(findings, layout))))


def _queue(findings: Findings) -> str:
    sorted_out = piles(findings.turns.values())
    counts = {pile.value: f"{len(turns):,}" for pile, turns in sorted_out.items()}
    if not counts:
        return "# Queue\n\nNothing in the dumps is waiting.\n"
    rows = (counts.keys(), ["--:"] * len(counts), counts.values())
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    doubts = caveat(sorted_out)
    return f"# Queue\n\n{table}" + (f"\n> {doubts}\n" if doubts else "")


def _week(findings: Findings, layout: Layout) -> str:
    catalogue = findings.catalogue
    if not catalogue.as_of:
        return ""
    period = period_between(None, None, catalogue.as_of)
    digests = [DailyActivity(repo, findings, layout).digest(period) for repo in catalogue.repos.values()]
    whole = digests_as_markdown(digests, period)
    if len(whole.encode()) <= MOST_BYTES:
        return whole
    return _shortened([digest for digest in digests if digest.weeks])


def _shortened(active: list[Digest]) -> str:
    """Each repository gets its headline before any gets its lists."""
    texts, room = [], MOST_BYTES
    for digest in active:
        short = opening(digest) + "\n"
        room -= len(short.encode()) + 1
        if room < 0:
            break
        texts.append(short)
    for at, short in enumerate(texts):
        full = digest_as_markdown(active[at])
        if (more := len(full.encode()) - len(short.encode())) <= room:
            texts[at] = full
            room -= more
    return "\n".join([*texts, _CUT])

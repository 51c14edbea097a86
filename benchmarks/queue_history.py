"""Judges the queue's rules by what happened next.

Cuts each finished pull request at every silence of three days, and asks the rules whose move it was, from
what was known then. A ready one should be merged with no further push, and on an author's move the author
should act next.

Three things are known only as the dumps last saw them: who is a member, the text of an edited comment, and
that a review was dismissed.
"""

import argparse
import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from pullbook.analyse.turns.acts import SPEECH, ActKind, unpacked_acts
from pullbook.analyse.turns.maintainers import Maintainers
from pullbook.analyse.turns.rules import waits_of
from pullbook.config.settings import Settings
from pullbook.console import Reporter
from pullbook.model import times
from pullbook.project.project import Request

SILENCE = 3 * times.DAY


class Cut(NamedTuple):
    on: str
    reason: str
    merged_as_it_was: bool
    author_acted_next: bool


def cuts_of(pull, waits, catalogue):
    """A silence is a time in which no person speaks or pushes. The rules are asked on its third day."""
    acts = [act for act in unpacked_acts(pull.acts) if act.at <= pull.closed_at]
    logins = {act.actor for act in acts}
    deeds = [act for act in acts if act.kind is ActKind.PUSHED or is_said_by_a_person(act, catalogue)]
    moments = sorted({pull.created_at, *(act.at for act in deeds), pull.closed_at})
    for start, end in pairwise(moments):
        wait = next((wait for wait in waits if times.between(start, wait.until) >= SILENCE), None)
        if times.between(start, end) < SILENCE or not wait or times.between(start, wait.since) > SILENCE:
            continue
        later = [act for act in deeds if act.at >= end]
        was_pushed = any(act.kind is ActKind.PUSHED for act in later)
        # A commit that names no account is taken to be the author's.
        is_by_author = bool(later) and later[0].actor in (pull.author, None)
        yield Cut(
            wait.on, without_names(wait.why, logins), pull.state == "merged" and not was_pushed, is_by_author
        )


def is_said_by_a_person(act, catalogue):
    return act.kind in SPEECH and catalogue.is_person(act.actor)


def without_names(why, logins):
    why = re.sub("“.*”", "so", why)
    why = re.sub(r"[\w-]+", lambda word: "NAME" if word[0] in logins else word[0], why)
    return re.sub("NAME((,| and) NAME)+", "NAME", why)


def all_cuts(project, since, before):
    catalogue = project.catalogue
    for repo in catalogue.repos.values():
        maintainers = Maintainers(repo, catalogue.bots)
        for pull in repo.pulls:
            is_whole = pull.is_finished and pull.closed_at and pull.knows_conversation and pull.knows_pushes
            if is_whole and since <= (pull.created_at or "") < before and catalogue.is_person(pull.author):
                waits = waits_of(pull, pull.closed_at, maintainers, project.settings)
                yield from cuts_of(pull, list(waits), catalogue)


def print_row(name, cuts):
    merged = sum(cut.merged_as_it_was for cut in cuts) / len(cuts)
    by_author = sum(cut.author_acted_next for cut in cuts) / len(cuts)
    print(f"{len(cuts):5} {merged:16.1%} {by_author:12.1%}  {name}")


def grouped(cuts, field):
    """The largest group first."""
    groups = defaultdict(list)
    for cut in cuts:
        groups[getattr(cut, field)].append(cut)
    return sorted(groups.items(), key=lambda group: -len(group[1]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps", nargs="+")
    parser.add_argument("--since", default="2020", help="leave out pull requests that were opened before")
    parser.add_argument("--before", default="9999", help="and those that were opened since")
    arguments = parser.parse_args()
    request = Request(arguments.dumps, Settings())
    cuts = request.run(Reporter(), lambda project: list(all_cuts(project, arguments.since, arguments.before)))
    if not cuts:
        parser.error("these dumps have no finished pull request with its conversation and a silence")
    print(" Cuts Merged as it was  Author next")
    print_row("all", cuts)
    for on, of_side in grouped(cuts, "on"):
        print_row(on, of_side)
        for reason, of_reason in grouped(of_side, "reason"):
            print_row(f"  {reason}", of_reason)


if __name__ == "__main__":
    main()

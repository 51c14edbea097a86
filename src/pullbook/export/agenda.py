"""Writes the piles of a queue as a Markdown checklist, to paste into a meeting's notes.

It mentions nobody, so pasting it notifies nobody.
"""

from pullbook.analyse.turns.queue import Pile, caveat
from pullbook.analyse.turns.turn import Turn
from pullbook.model import addresses
from pullbook.model.items import UNNAMED_TEAM
from pullbook.text.markdown import as_text


def agenda(piles: dict[Pile, list[Turn]], repo: str | None, as_of: str | None) -> str:
    title = f"Queue of {as_text(repo)}" if repo else "Queue"
    blocks = [f"# {title}, {as_of[:10]}" if as_of else f"# {title}"]
    if doubts := caveat(piles):
        blocks.append(f"> {doubts}")
    for pile, turns in piles.items():
        if pile is Pile.DORMANT:
            blocks.append(f"Dormant, and not listed: {len(turns):,}.")
        else:
            blocks += [f"## {pile.value} ({len(turns):,})", "\n".join(_line(turn, repo) for turn in turns)]
    return "\n\n".join(blocks) + "\n"


def _line(turn: Turn, repo: str | None) -> str:
    item = turn.item
    name = f"#{item.number}" if repo else f"{item.repo}#{item.number}"
    url = addresses.item_url(item.host, item.repo, item.type, item.number)
    text = f"- [ ] {as_text(item.title or 'Untitled')} ([{name}]({url}))."
    if turn.on == "unknown":
        return f"{text} Last active {turn.last_act_at[:10]}." if turn.last_act_at else text
    text += f" {as_text(turn.why)}"
    if turn.who:
        text += f"; waits on {as_text(', '.join(turn.who).replace(UNNAMED_TEAM, 'a team'))}"
    return f"{text}, since {turn.since[:10]}." if turn.since else f"{text}."

"""Asking the search page of a built site."""

import re
from typing import NamedTuple

_ASK = """async query => {
  const [input, results, more] = ["q", "results", "more"].map(id => document.getElementById(id));
  const numbers = rows => [...document.querySelectorAll(rows)].map(row => row.querySelector("a").href);
  input.value = query;
  input.dispatchEvent(new Event("input"));
  for (;;) {
    while (results.hasAttribute("aria-busy")) await new Promise(resolve => setTimeout(resolve));
    if (more.hidden) break;
    more.click();
  }
  const texts = ["status", "hint", "reading"].map(id => document.getElementById(id).textContent);
  return [numbers("#results > :not(.near)"), numbers("#results > .near"), ...texts];
}"""
_MATCHING = """query => pullbook.files.withIndex(async index => {
  const { items, matches } = await pullbook.answer(index, pullbook.parseQuery(query));
  return items.slice(0, matches).map(item => Math.abs(index.table.number[item]));
})"""


class Shown(NamedTuple):
    results: list[int]
    near: list[int]
    status: str
    hint: str
    reading: str


def ask(tab, query):
    """Types the query, and asks for more until all is shown."""
    results, near, *texts = tab.run(_ASK, query)
    return Shown(
        *([int(re.search(r"(\d+)\.html", url)[1]) for url in urls] for urls in (results, near)), *texts
    )


def numbers(tab, query):
    return ask(tab, query).results


def matching(tab, query):
    """Like `numbers`, without drawing them, which is slow for thousands."""
    return tab.run(_MATCHING, query)

"""How soon search shows its first results in Chromium from file://, and how much it loads."""

import argparse
import json
import random
import re
import shutil
import sys
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import unquote, urlparse

from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from dumps import inflated

TITLE_WORDS = 10

# From the input event to the first result in the page, and on to the frame that shows it.
TIME_A_QUERY = """query => new Promise(resolve => {
  const [input, results] = ["q", "results"].map(id => document.getElementById(id));
  const observer = new MutationObserver(() => {
    if (!results.children.length && results.hasAttribute("aria-busy")) return;
    observer.disconnect();
    requestAnimationFrame(() => resolve(performance.now() - start));
  });
  const start = performance.now();
  input.value = query;
  input.dispatchEvent(new Event("input"));
  observer.observe(results, { childList: true, attributes: true });
})"""


def stored_items(site):
    """The title and the texts of each item, from the index's blocks."""
    for file in sorted(site.glob("_search/text/*.js")):
        rows, *lines = inflated(file.read_bytes().split(b'"')[3]).splitlines()
        for row, line in zip(json.loads(rows), lines, strict=True):
            yield row[4] or "", [passage[3] for passage in json.loads(line)]


def sample_queries(items, count):
    """One word, two words, a phrase, and a word with a qualifier in turn, from the site's own comments."""
    chance, queries = random.Random(1), []
    while len(queries) < count:
        _, texts = chance.choice(items)
        runs = re.findall(r"\b[a-z]{3,} [a-z]{3,} [a-z]{3,}\b", chance.choice(texts or [""]))
        if runs:
            first, second, third = chance.choice(runs).split()
            forms = (first, f"{first} {third}", f'"{first} {second} {third}"', f"is:merged {second}")
            queries.append(forms[len(queries) % len(forms)])
    return queries


def sample_titles(items, count):
    titles = sorted({title for title, _ in items if len(title.split()) == TITLE_WORDS})
    return random.Random(1).choices(titles, k=count)


def cold_query(browser, site, query):
    """Returns the page, the milliseconds and the kilobytes."""
    page, files = browser.new_page(), []
    page.on("request", lambda request: files.append(Path(unquote(urlparse(request.url).path))))
    page.goto((site / "search.html").as_uri())
    assert not any("_search" in file.parts for file in files), "the index was loaded before any query"
    page.wait_for_timeout(1000)  # a new browser process is still starting, and nobody types at once
    milliseconds = page.evaluate(TIME_A_QUERY, query)
    page.wait_for_selector("#results:not([aria-busy])", state="attached")
    status = page.inner_text("#status")
    assert "failed" not in status, status
    return page, milliseconds, sum(file.stat().st_size for file in files if "_search" in file.parts) / 1000


def report(name, values, unit):
    print(
        f"{name}: median {median(values):.0f} {unit}, "
        f"90th percentile {quantiles(values, n=10)[-1]:.0f}, most {max(values):.0f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help="a built site")
    parser.add_argument("--queries", type=int, default=40, help="cold ones, and as many later ones")
    arguments = parser.parse_args()
    site = arguments.site.resolve()
    items, count = list(stored_items(site)), arguments.queries
    queries = sample_queries(items, 2 * count + 1)
    cold, later, loaded, pasted = [], [], [], []
    with sync_playwright() as playwright:
        rules = "--host-resolver-rules=MAP * ~NOTFOUND"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[rules])
        for first, second in zip(queries, queries[count + 1 :], strict=False):
            page, milliseconds, kilobytes = cold_query(browser, site, first)
            cold.append(milliseconds)
            loaded.append(kilobytes)
            page.fill("#q", "")
            page.wait_for_timeout(300)
            later.append(page.evaluate(TIME_A_QUERY, second))
            page.close()
        for title in sample_titles(items, count):
            page, milliseconds, _ = cold_query(browser, site, title)
            pasted.append(milliseconds)
            page.close()
    report("Cold query", cold, "ms")
    report("Later query", later, "ms")
    report("Loaded by a cold query", loaded, "KB")
    report(f"Cold title of {TITLE_WORDS} words", pasted, "ms")


if __name__ == "__main__":
    main()

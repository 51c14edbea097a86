"""How soon search shows its first results in Chromium from file://, and how much it loads."""

import argparse
import json
import random
import re
import shutil
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import unquote, urlparse

from playwright.sync_api import sync_playwright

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


def sample_queries(site, count):
    """One word, two words, a phrase, and a word with a qualifier in turn, from the site's own comments."""
    chance, files, queries = random.Random(1), sorted(site.glob("_search/text/**/*.js")), []
    while len(queries) < count:
        passages = json.loads(chance.choice(files).read_text("utf-8").partition("(")[2][:-2])[-1]
        runs = re.findall(r"\b[a-z]{3,} [a-z]{3,} [a-z]{3,}\b", chance.choice(passages)[3])
        if runs:
            first, second, third = chance.choice(runs).split()
            forms = (first, f"{first} {third}", f'"{first} {second} {third}"', f"is:merged {second}")
            queries.append(forms[len(queries) % len(forms)])
    return queries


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
    queries = sample_queries(site, 2 * arguments.queries + 1)
    cold, later, loaded = [], [], []
    with sync_playwright() as playwright:
        rules = "--host-resolver-rules=MAP * ~NOTFOUND"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[rules])
        for first, second in zip(queries, queries[arguments.queries + 1 :], strict=False):
            page, files = browser.new_page(), []
            page.on(
                "request",
                lambda request, files=files: files.append(Path(unquote(urlparse(request.url).path))),
            )
            page.goto((site / "search.html").as_uri())
            assert not any("_search" in file.parts for file in files), "the index was loaded before any query"
            page.wait_for_timeout(1000)  # a new browser process is still starting, and nobody types at once
            cold.append(page.evaluate(TIME_A_QUERY, first))
            page.wait_for_selector("#results:not([aria-busy])", state="attached")
            loaded.append(sum(file.stat().st_size for file in files if "_search" in file.parts) / 1000)
            page.fill("#q", "")
            page.wait_for_timeout(300)
            later.append(page.evaluate(TIME_A_QUERY, second))
            page.close()
    report("Cold query", cold, "ms")
    report("Later query", later, "ms")
    report("Loaded by a cold query", loaded, "KB")


if __name__ == "__main__":
    main()

"""Measures a site's diffs: whether they are GitHub's, what they add to a build, and how soon one opens.

    python benchmarks/diffs.py DUMPS OWNER/REPO=CLONE [--runs N]

The dumps must state each pull request's counts, as REST's do, and the clone needs `refs/pull/N/head`. Opening
a diff needs Playwright, and `chromium` on PATH.
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from processes import build_command, folder_bytes, measure

from pullbook.config.settings import Settings
from pullbook.console import Silent
from pullbook.project.project import Request
from pullbook.render import urls

LINES = 5000
# From the click to the frame after the one that first shows lines.
TIME_TO_OPEN = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const start = performance.now();
  document.querySelector('[data-diff="files"]').click();
  while (!document.querySelector(".diff-lines")) await frame();
  await frame();
  await frame();
  return [performance.now() - start, document.querySelectorAll(".diff-lines > div").length];
}"""


def compare_with_github(project):
    """Prints how many agree. Gives the number of items, and the changed lines of each pull request."""
    changes = project.read_changed_files(with_diffs=True)
    pulls = [pull for repo in project.catalogue.repos.values() for pull in repo.pulls]
    equal, absent, different, sizes = 0, [], [], {}
    for pull in pulls:
        item = project.item(pull.key)
        change = changes.get(pull.key)
        if "files" not in item.counts:
            continue
        if not change or not change.diff_key:
            absent.append(pull.number)
            continue
        additions = sum(file.additions for file in change.files)
        deletions = sum(file.deletions for file in change.files)
        sizes[pull.key] = additions + deletions
        if (len(change.files), additions, deletions) == (
            item.counts["files"],
            item.additions,
            item.deletions,
        ):
            equal += 1
        else:
            different.append(pull.number)
    stated = equal + len(absent) + len(different)
    print(f"Counts equal GitHub's for {equal:,} of the {stated:,} that state them: {equal / stated:.2%}")
    print(f"  Different: {different}\n  Not in the clone: {absent}")
    return len(project.catalogue.items), sizes


def compare_builds(dumps, clone, folder, runs, items):
    seconds = {"true": [], "false": []}
    for _ in range(runs):
        for diffs, taken in seconds.items():
            site, cache, config = folder / diffs, folder / "cache", folder / "pullbook.toml"
            shutil.rmtree(site, ignore_errors=True)
            shutil.rmtree(cache, ignore_errors=True)
            config.write_text(f"diffs = {diffs}")
            command = [*build_command(dumps, site, cache), "--git", clone, "--config", str(config)]
            taken.append(measure(command).cpu_seconds)
    sites = folder / "false", folder / "true"
    before, after = (statistics.median(seconds[site.name]) for site in sites)
    print(f"A cold build: {before:.1f} to {after:.1f} CPU seconds, {after / before - 1:+.0%}")
    before, after = map(folder_bytes, sites)
    print(f"The site: {before / 1e6:.1f} to {after / 1e6:.1f} MB, {after / before - 1:+.0%}")
    before, after = (sum(file.is_file() for file in site.rglob("*")) for site in sites)
    print(f"Files: {(after - before) / items:+.3f} an item")


def cpu_seconds(session):
    """Of the process that draws the page."""
    metrics = session.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")


def time_opening(site, sizes):
    """Of the three pull requests that are nearest to the size."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )
        for repo, number in sorted(sizes, key=lambda key: abs(sizes[key] - LINES))[:3]:
            page = browser.new_page()
            page.goto((site / urls.item(repo, "pull", number)).as_uri())
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable")
            before = cpu_seconds(session)
            milliseconds, rows = page.evaluate(TIME_TO_OPEN)
            taken = f"{milliseconds:.0f} ms, {1000 * (cpu_seconds(session) - before):.0f} ms of CPU"
            print(f"#{number}, {sizes[repo, number]:,} changed lines, {rows:,} drawn: {taken}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dumps")
    parser.add_argument("clone")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    items, sizes = Request([options.dumps], Settings(git=[options.clone])).run(Silent(), compare_with_github)
    with tempfile.TemporaryDirectory() as folder:
        compare_builds(options.dumps, options.clone, Path(folder), options.runs, items)
        time_opening(Path(folder, "true"), sizes)


if __name__ == "__main__":
    main()

"""Packs the stored diffs of neighbouring pull requests into data scripts.

A file for each would double the files of a site. Bundles go by number, so a new pull request changes one.
"""

from collections import defaultdict
from collections.abc import Iterator

from pullbook.analyse.summary import Key
from pullbook.render import urls
from pullbook.render.outputs import Site, SiteFile, StoredDiff, deflated_script

_NUMBERS_A_BUNDLE = 16


def bundle_path(repo: str, number: int) -> str:
    return urls.diff_bundle(repo, number - number % _NUMBERS_A_BUNDLE)


def diff_bundles(diffs: dict[Key, StoredDiff]) -> Iterator[SiteFile]:
    bundles: dict[str, dict[int, StoredDiff]] = defaultdict(dict)
    for repo, number in sorted(diffs):
        bundles[bundle_path(repo, number)][number] = diffs[repo, number]
    for path, bundle in bundles.items():
        stored = tuple(diff.key for diff in bundle.values())
        yield SiteFile(path, make_bundle, list(bundle), stored, weight=20_000 * len(bundle))


def make_bundle(site: Site, path: str, numbers: list[int], stored: bytes) -> bytes:
    """Each stored diff is a line of JSON."""
    entries = (b'"%d":%s' % entry for entry in zip(numbers, stored.splitlines(), strict=True))
    return deflated_script(b"{%s}" % b",".join(entries))

"""Reads what a clone says about its packages: the folders and manifests at each tag, and changesets.

Each tag is compared with the one before it, so that a thousand tags do not cost a thousand whole listings.
"""

import re
import tomllib
from collections.abc import Iterator
from itertools import pairwise
from posixpath import split
from typing import Any

import msgspec

from pullbook.model.history import Commit, Manifest, Span, Tree
from pullbook.read.files.decoding import legible
from pullbook.read.git.clone import Clone, GitFailed
from pullbook.read.git.diffs import FOLDER_MODE, TreeChange, tree_changes

_MANIFESTS = {
    "package.json",
    "Cargo.toml",
    "pyproject.toml",
    "go.mod",
    "setup.py",
    "pubspec.yaml",
    "Chart.yaml",
}
_RELEASE_PLEASE = "release-please-config.json"
_BUILD_FILES = {
    "CMakeLists.txt",
    "meson.build",
    "configure.ac",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
}

_GO_MODULE = re.compile(r"^module\s+\"?(?P<name>\S+?)(?:/v[0-9]+)?\"?\s*$", re.MULTILINE)
_YAML_FIELD = re.compile(r"^(name|version):\s*['\"]?([^\s'\"]+)", re.MULTILINE)
_CHANGESET_LINE = re.compile(r"^['\"]?([^\s'\"]+)['\"]?\s*:\s*['\"]?(?:major|minor|patch)\b", re.MULTILINE)


def trees_at(clone: Clone, commits: list[str], with_content: bool) -> Iterator[Tree]:
    """One for each commit. It is the same object each time, changed. Without content, manifests are blank."""
    changes = _changes(clone, commits)
    present = (each for of_commit in changes for each in of_commit if not each.is_gone)
    blobs = {each.new for each in present if _is_about_packages(each.path)}
    texts = _texts(clone, blobs) if with_content else {}
    if with_content and len(texts) < len(blobs):
        raise GitFailed("a manifest is missing")
    tree = Tree()
    for of_commit in changes:
        for change in of_commit:
            path = change.path
            if change.is_folder:
                (tree.folders.discard if change.is_gone else tree.folders.add)(path)
            elif path == _RELEASE_PLEASE:
                _set_components(tree, texts.get(change.new))
            elif path in _BUILD_FILES:
                tree.has_build_file = not change.is_gone
            elif not change.is_gone and (manifest := _manifest(path, texts.get(change.new))):
                tree.manifests[path] = manifest
            else:
                tree.manifests.pop(path, None)
        yield tree


def named_in_changesets(clone: Clone, commits: list[Commit]) -> dict[str, list[str]]:
    """By commit, the packages that the notes which it adds to `.changeset/` are about."""
    spans = [Span(commit.parents[0] if commit.parents else "", commit.sha) for commit in commits]
    changes = tree_changes(clone, spans, "--", ".changeset")
    added = [
        (commit.sha, each.new)
        for commit, of_commit in zip(commits, changes, strict=True)
        for each in of_commit
        if not each.is_gone and re.fullmatch(r"[^/]+/[^/]+\.md", each.path)
    ]
    texts = _texts(clone, {blob for _, blob in added})
    named: dict[str, list[str]] = {}
    for sha, blob in added:
        named.setdefault(sha, []).extend(_CHANGESET_LINE.findall(texts.get(blob, "")))
    return named


def _changes(clone: Clone, commits: list[str]) -> list[list[TreeChange]]:
    """Of folders, and of the files that matter here."""
    listed = clone.read("ls-tree", "-r", "-t", "-z", commits[0]).decode(errors="replace").split("\0")[:-1]
    first = []
    for line in listed:
        facts, path = line.split("\t", 1)
        mode, _, sha = facts.split()
        first.append(TreeChange(path, "0", sha, mode == FOLDER_MODE))
    later = tree_changes(clone, [Span(*pair) for pair in pairwise(commits)], "-t")
    return [list(filter(_matters, of_commit)) for of_commit in (first, *later)]


def _matters(change: TreeChange) -> bool:
    return change.is_folder or change.path in _BUILD_FILES or _is_about_packages(change.path)


def _is_about_packages(path: str) -> bool:
    return path == _RELEASE_PLEASE or path.rpartition("/")[2] in _MANIFESTS


def _texts(clone: Clone, blobs: set[str]) -> dict[str, str]:
    """By hash, for those that the clone has."""
    return {sha: legible(content) for sha, _, content in clone.objects(blobs)}


def _manifest(path: str, text: str | None) -> Manifest | None:
    """None for a file that only configures a workspace or a tool."""
    folder, file = split(path)
    if text is None or file == "setup.py":
        return Manifest(folder)
    if file == "go.mod":
        module = _GO_MODULE.search(text)
        return Manifest(folder, module["name"]) if module else None
    try:
        facts = _facts(file, text)
        if not isinstance(facts.get("name"), str):
            return None
    except (ValueError, AttributeError, RecursionError):
        return Manifest(folder, unparsed=text)
    version = facts.get("version")
    return Manifest(
        folder,
        facts["name"],
        version if isinstance(version, str) else None,
        is_private=facts.get("private") is True or facts.get("publish") is False,
        builds_on_others=file == "Cargo.toml" and bool(re.search(r"[{,]\s*path\s*=", text)),
    )


def _facts(file: str, text: str) -> Any:
    if file.endswith(".json"):
        return msgspec.json.decode(text)
    if file.endswith(".yaml"):
        return dict(_YAML_FIELD.findall(text))
    table = tomllib.loads(text)
    return table.get("package") or table.get("project") or table.get("tool", {}).get("poetry", {})


def _set_components(tree: Tree, text: str | None) -> None:
    """The folder of each name that release-please puts in tags."""
    tree.manifests.pop(_RELEASE_PLEASE, None)
    try:
        packages = msgspec.json.decode(text or "{}").get("packages", {}).items()
        named = {each.get("component") or each.get("package-name"): folder for folder, each in packages}
    except (ValueError, AttributeError, TypeError, RecursionError):
        tree.manifests[_RELEASE_PLEASE], named = Manifest("", unparsed=text), {}
    tree.components = {
        str(name): "" if folder == "." else folder.strip("/") for name, folder in named.items() if name
    }

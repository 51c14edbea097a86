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

from pullbook.model.history import Commit, Manifest, Tree
from pullbook.read.files.decoding import legible
from pullbook.read.git.clone import Clone, GitFailed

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
_FOLDER_MODE, _NO_MODE = "040000", "000000"

_GO_MODULE = re.compile(r"^module\s+\"?(?P<name>\S+?)(?:/v[0-9]+)?\"?\s*$", re.MULTILINE)
_YAML_FIELD = re.compile(r"^(name|version):\s*['\"]?([^\s'\"]+)", re.MULTILINE)
_CHANGESET_LINE = re.compile(r"^['\"]?([^\s'\"]+)['\"]?\s*:\s*['\"]?(?:major|minor|patch)\b", re.MULTILINE)


def trees_at(clone: Clone, commits: list[str], with_content: bool) -> Iterator[Tree]:
    """One for each commit. It is the same object each time, changed. Without content, manifests are blank."""
    changes = _changes(clone, commits)
    blobs = {blob for change in changes for path, _, blob in change if blob and _is_about_packages(path)}
    texts = _texts(clone, sorted(blobs)) if with_content else {}
    if with_content and len(texts) < len(blobs):
        raise GitFailed("a manifest is missing")
    tree = Tree()
    for change in changes:
        for path, is_folder, blob in change:
            if is_folder:
                (tree.folders.add if blob else tree.folders.discard)(path)
            elif path == _RELEASE_PLEASE:
                _set_components(tree, texts.get(blob))
            elif path in _BUILD_FILES:
                tree.has_build_file = bool(blob)
            elif blob and (manifest := _manifest(path, texts.get(blob))):
                tree.manifests[path] = manifest
            else:
                tree.manifests.pop(path, None)
        yield tree


def named_in_changesets(clone: Clone, commits: list[Commit]) -> dict[str, list[str]]:
    """By commit, the packages that the notes which it adds to `.changeset/` are about."""
    lines = [" ".join((commit.sha, *commit.parents[:1])) for commit in commits]
    options = ("--stdin", "-r", "-z", "--root", "--no-renames", "--diff-filter=AM")
    added: list[tuple[str, str]] = []
    for sha, entries in _raw_diffs(clone.read("diff-tree", *options, "--", ".changeset", lines=lines)):
        added += [(sha, blob) for path, _, blob in entries if re.fullmatch(r"[^/]+/[^/]+\.md", path)]
    texts = _texts(clone, sorted({blob for _, blob in added}))
    named: dict[str, list[str]] = {}
    for sha, blob in added:
        named.setdefault(sha, []).extend(_CHANGESET_LINE.findall(texts.get(blob, "")))
    return named


_Entry = tuple[str, bool, str]  # a path, whether it is a folder, and its hash, which is empty once it is gone


def _changes(clone: Clone, commits: list[str]) -> list[list[_Entry]]:
    """Of folders, and of the files that matter here."""
    listed = clone.read("ls-tree", "-r", "-t", "-z", commits[0]).decode(errors="replace").split("\0")[:-1]
    first = []
    for line in listed:
        facts, path = line.split("\t", 1)
        mode, _, sha = facts.split()
        first.append((path, mode == _FOLDER_MODE, sha))
    lines = [f"{after} {before}" for before, after in pairwise(commits)]
    output = clone.read("diff-tree", "--stdin", "-r", "-t", "-z", "--always", "--no-renames", lines=lines)
    changes = [first, *(entries for _, entries in _raw_diffs(output))]
    if len(changes) != len(commits):
        raise GitFailed("a commit is missing")
    return [
        [entry for entry in change if entry[1] or entry[0] in _BUILD_FILES or _is_about_packages(entry[0])]
        for change in changes
    ]


def _raw_diffs(output: bytes) -> list[tuple[str, list[_Entry]]]:
    found: list[tuple[str, list[_Entry]]] = []
    fields = iter(output.decode(errors="replace").split("\0")[:-1])
    for field in fields:
        if field.startswith(":"):
            old_mode, mode, _, sha, _ = field[1:].split()
            found[-1][1].append(
                (next(fields), _FOLDER_MODE in (old_mode, mode), "" if mode == _NO_MODE else sha)
            )
        else:
            found.append((field, []))
    return found


def _is_about_packages(path: str) -> bool:
    return path == _RELEASE_PLEASE or path.rpartition("/")[2] in _MANIFESTS


def _texts(clone: Clone, blobs: list[str]) -> dict[str, str]:
    """By hash, for those that the clone has."""
    output = clone.read("cat-file", "--batch=%(objectsize)", lines=blobs)
    texts, at = {}, 0
    for blob in blobs:
        start = output.index(b"\n", at) + 1
        size, at = output[at : start - 1], start
        if size.isdigit():
            at += int(size) + 1
            texts[blob] = legible(output[start : at - 1])
    return texts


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

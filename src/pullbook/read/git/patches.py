"""Which commits make the same change."""

from collections.abc import Sequence

from pullbook.read.git.clone import Clone


def same_patches(clone: Clone, commits: list[str], among: list[str]) -> dict[str, str]:
    """For each of `commits`, the first of `among` that makes the same change, if one does."""
    # Only commits that touch the same files are compared, which spares reading most of the diffs.
    paths = _changed_paths(clone, commits + among)
    wanted = {paths[sha] for sha in commits if sha in paths}
    alike = [sha for sha in among if paths.get(sha) in wanted]
    ids = _patch_ids(clone, commits + alike) if alike else {}
    by_patch = {ids[sha]: sha for sha in reversed(alike) if sha in ids}
    return {sha: by_patch[ids[sha]] for sha in commits if ids.get(sha) in by_patch}


def _changed_paths(clone: Clone, commits: Sequence[str]) -> dict[str, bytes]:
    """For each commit, a value that is equal where they touch the same files. It needs no file's content."""
    output = clone.read("diff-tree", "--stdin", "-r", "--raw", "--no-renames", lines=commits)
    paths: dict[str, bytes] = {}
    sha = ""
    for line in output.splitlines():
        if line.startswith(b":"):
            paths[sha] += line[line.index(b"\t") :]
        else:
            sha = line.decode()
            paths[sha] = b""
    return paths


def _patch_ids(clone: Clone, commits: Sequence[str]) -> dict[str, str]:
    """git's hash of each commit's change, which ignores line numbers and white space."""
    diffs = clone.read("diff-tree", "--stdin", "-r", "--patch", "--full-index", "--no-renames", lines=commits)
    lines = clone.read("patch-id", "--stable", data=diffs).decode().splitlines()
    return {sha: patch for patch, sha in map(str.split, lines)}

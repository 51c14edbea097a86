"""Which commits make the same change."""

from collections.abc import Sequence

from pullbook.read.git.clone import Clone


def changed_paths(clone: Clone, commits: Sequence[str]) -> dict[str, bytes]:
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


def patch_ids(clone: Clone, commits: Sequence[str]) -> dict[str, str]:
    """git's hash of each commit's change, which ignores line numbers and white space."""
    diffs = clone.read("diff-tree", "--stdin", "-r", "--patch", "--full-index", "--no-renames", lines=commits)
    lines = clone.read("patch-id", "--stable", data=diffs).decode().splitlines()
    return {sha: patch for patch, sha in map(str.split, lines)}

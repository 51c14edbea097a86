"""Takes the changed files of a REST dump, and gives the diff that their patches make up.

GitHub leaves out the patch of a file that is binary or very large, and never tells of modes.
"""

from pullbook.model.diffs import FileDiff, Status
from pullbook.model.items import ChangedFile

_STATUSES: dict[str | None, Status] = {
    "added": "added",
    "removed": "removed",
    "renamed": "renamed",
    "copied": "copied",
}


def dumped_diffs(files: list[ChangedFile] | None) -> list[FileDiff]:
    """Empty unless the dump has some patch."""
    if not files or all(file.patch is None for file in files):
        return []
    return [FileDiff(file, _STATUSES.get(file.status, "modified"), _hunks(file)) for file in files]


def _hunks(file: ChangedFile) -> bytes | None:
    if file.patch is not None:
        return file.patch.removesuffix("\n").encode()
    return b"" if file.additions == file.deletions == 0 else None


def as_patch(diffs: list[FileDiff]) -> bytes:
    """In git's format."""
    return b"".join(map(_file_patch, diffs))


def _file_patch(diff: FileDiff) -> bytes:
    old, new = diff.file.previous_path or diff.file.path, diff.file.path
    before, after = _quoted(f"a/{old}"), _quoted(f"b/{new}")
    lines = [f"diff --git {before} {after}"]
    if diff.status == "added":
        lines.append("new file mode 100644")
        before = "/dev/null"
    elif diff.status == "removed":
        lines.append("deleted file mode 100644")
        after = "/dev/null"
    elif old != new:
        verb = "copy" if diff.status == "copied" else "rename"
        lines += [f"{verb} from {_quoted(old)}", f"{verb} to {_quoted(new)}"]
    if diff.hunks:
        lines += [f"--- {before}", f"+++ {after}", diff.hunks.decode()]
    elif diff.hunks is None or old == new:
        lines.append(f"Files {before} and {after} differ, and the dump lacks their lines")
    return "".join(f"{line}\n" for line in lines).encode()


def _quoted(name: str) -> str:
    escaped = name.translate({ord("\\"): "\\\\", ord('"'): '\\"', ord("\n"): "\\n", ord("\t"): "\\t"})
    return name if escaped == name else f'"{escaped}"'

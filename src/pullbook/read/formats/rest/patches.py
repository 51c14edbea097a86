"""Takes the changed files of a REST dump, and gives the diff that their patches make up.

GitHub leaves out the patch of a file that is binary or very large, and never tells of modes.
"""

import re

from pullbook.model.diffs import FileDiff, Status
from pullbook.model.items import ChangedFile

_STATUSES: dict[str | None, Status] = {
    "added": "added",
    "removed": "removed",
    "renamed": "renamed",
    "copied": "copied",
}
_HUNK_HEADING = re.compile(r"^@@ -[0-9]+(?:,([0-9]{1,9}))? \+[0-9]+(?:,([0-9]{1,9}))? @@.*", re.MULTILINE)
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})


def dumped_diffs(files: list[ChangedFile] | None) -> list[FileDiff]:
    """Empty unless the dump has some patch."""
    if not files or all(file.patch is None for file in files):
        return []
    return [FileDiff(file, _STATUSES.get(file.status, "modified"), _hunks(file)) for file in files]


def _hunks(file: ChangedFile) -> bytes | None:
    if patch := (file.patch or "").removesuffix("\n"):
        return patch.encode() if _is_whole(patch) else None
    return b"" if file.additions == file.deletions == 0 else None


def _is_whole(patch: str) -> bool:
    """Whether each hunk has the lines that its heading counts. A cut one would pass for the whole change."""
    lead, *parts = _HUNK_HEADING.split(patch)
    for old, new, lines in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        signs = "".join(re.findall(r"\n(.)", lines)).replace("\\", "")
        counts = len(signs) - signs.count("+"), len(signs) - signs.count("-")
        if signs.strip(" +-") or counts != (int(old or 1), int(new or 1)):
            return False
    return not lead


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
    elif diff.hunks is None or (old == new and diff.file.patch is None):
        # git refuses a patch with this form. It would pass over any other, and apply the rest in silence.
        lines += [f"--- {before}", f"+++ {after}", "Files whose lines the dump lacks differ"]
    return "".join(f"{line}\n" for line in lines).encode()


def _quoted(name: str) -> str:
    escaped = name.translate(_ESCAPES)
    return name if escaped == name else f'"{escaped}"'

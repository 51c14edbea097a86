"""Finds the files under the paths that a user names."""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from pullbook.errors import PullbookError
from pullbook.hashing import signature
from pullbook.model.sources import CACHE_TAG, MANIFEST, File, Notice

_NEVER_DUMPS = re.compile(r"\.git|node_modules|__MACOSX|\..*\.tmp|\._.*|.*\.attachment")
# A file that is no dump is worth a warning only if it looks as though it was meant as one.
_DUMP_NAME = re.compile(
    r"[^.]*|.*\.(?:txt|text|json|jsonl|ndjson|html?|mht(?:ml)?|gz|zip|tar|tgz|xz|bz2|zst|7z)"
)
_ORDINARY_NAME = re.compile(
    r"(?:readme|licen[cs]e|copying|notice|changelog|authors)\b.*|\..*|makefile|cname|last_update|package.*\.json"
    r"|(?:requirements|constraints|robots)\.txt"
)
_BACKUP_EXTRAS = {"account", "hooks", "releases", "repository", "wiki", "gists", "starred", "attachments"}
_BACKUP_EXTRAS |= {"discussions", "security-advisories", "repository_files"}


def was_meant_as_dump(file: File) -> bool:
    *folders, name = file.name.lower().split("/")
    if file.named:
        return True
    if _ORDINARY_NAME.fullmatch(name) or _BACKUP_EXTRAS.intersection(folders[-3:]):
        return folders[-1:] in (["pulls"], ["issues"]) and name[:1].isdigit()
    return bool(_DUMP_NAME.fullmatch(name))


def is_passed_over(member: str) -> bool:
    """For the members of an archive, where a bare repository is known by its name alone."""
    *folders, name = member.split("/")
    in_git = any(folder.endswith(".git") or _NEVER_DUMPS.fullmatch(folder) for folder in folders)
    return in_git or bool(_NEVER_DUMPS.fullmatch(name))


def find_files(paths: Sequence[str], notices: list[Notice]) -> list[File]:
    files: dict[str, File] = {}
    for path in sorted(paths):
        try:
            status = os.stat(path)
        except OSError as error:
            raise PullbookError(
                f"{path}: {error.strerror}. Give the path of a dump, a folder or an archive"
            ) from None
        if stat.S_ISDIR(status.st_mode):
            found = _walk(path, "", frozenset(), frozenset(), notices)
        else:
            found = iter([_file(path, os.path.basename(path), status, named=True)])
        for file in found:
            files.setdefault(os.path.abspath(file.path), file)
    return sorted(files.values(), key=lambda file: (file.name, file.path))


def _file(path: str, name: str, status: os.stat_result, named: bool = False) -> File:
    changed = max(status.st_mtime_ns, status.st_ctime_ns)
    # A pipe's status says nothing about what will come through it.
    known = signature(status) if stat.S_ISREG(status.st_mode) else ""
    return File(path, plain_name(name), named, known, changed, status.st_size)


def plain_name(name: str) -> str:
    return name.encode(errors="replace").decode()


def _walk(
    folder: str, prefix: str, above: frozenset[str], generated: frozenset[str], notices: list[Notice]
) -> Iterator[File]:
    def warn(path: str, name: str, text: str) -> None:
        notices.append(Notice(File(path, plain_name(name.rstrip("/") or ".")), text))

    real = os.path.realpath(folder)
    if real in above:
        warn(folder, prefix, "this link leads back to a folder above it. Remove the link")
        return
    try:
        with os.scandir(folder) as listing:
            entries = {entry.name: entry for entry in listing}
        if MANIFEST in entries:
            listed = Path(folder, MANIFEST).read_text("utf-8", "replace").splitlines()
            generated |= {prefix + line for line in listed}
    except OSError as error:
        warn(folder, prefix, f"this folder cannot be read ({error.strerror}). Check its permissions")
        return
    is_bare_git = {"HEAD", "objects", "refs"} <= entries.keys()
    is_backups_clone = (
        ".git" in entries and prefix.endswith(("repository/", "wiki/")) and "pulls" not in entries
    )
    if prefix and (CACHE_TAG in entries or is_bare_git or is_backups_clone):
        return
    for name, entry in sorted(entries.items()):
        if _NEVER_DUMPS.fullmatch(name) or prefix + name in generated:
            continue
        try:
            status = entry.stat()
        except OSError as error:
            warn(entry.path, prefix + name, f"it cannot be opened ({error.strerror}). Mend or remove it")
            continue
        if stat.S_ISDIR(status.st_mode):
            yield from _walk(entry.path, f"{prefix}{name}/", above | {real}, generated, notices)
        elif stat.S_ISREG(status.st_mode):
            yield _file(entry.path, prefix + name, status)

"""Takes the paths that a user names, and lists the files under them that may be dumps.

Every command starts here, even one that then finds all it needs in the cache, so this imports no reader. It
also names the paths that held nothing, and keeps an export from replacing a dump.
"""

import os
import re
import stat
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from pullbook.errors import PullbookError
from pullbook.hashing import signature
from pullbook.model.sources import CACHE_TAG, MANIFEST, File, Notice
from pullbook.read.files.not_dumps import HOW_TO_DUMP, starts_own_export

_NEVER_DUMPS = re.compile(r"\.git|node_modules|__MACOSX|\..*\.tmp|\._.*|.*\.attachment")
# A file that is no dump is worth a warning only if it looks as though it was meant as one.
_DUMP_NAME = re.compile(
    r"[^.]*|.*\.(?:txt|text|json|jsonl|ndjson|html?|mht(?:ml)?|gz|zip|tar|tgz|xz|bz2|zst|7z)"
)
_ORDINARY_NAME = re.compile(
    r"(?:readme|licen[cs]e|copying|notice|changelog|authors)\b.*|\..*|makefile|cname|last_update|package.*\.json"
    r"|(?:requirements|constraints|robots)\.txt"
)
# Where python-github-backup saves what people uploaded to an item, with a list of it.
_IN_ATTACHMENTS = re.compile(r"(?:^|/)(?:issues|pulls|discussions)/attachments/[0-9]+/[^/]+\Z")
_ATTACHMENT_LIST = "manifest.json"
LAST_UPDATE = "last_update"  # the file in which python-github-backup notes when it ran
# Folders in which python-github-backup keeps other things than pull requests and issues.
_BACKUP_EXTRAS = {
    "account",
    "attachments",
    "discussions",
    "gists",
    "hooks",
    "releases",
    "repository",
    "repository_files",
    "security-advisories",
    "starred",
    "wiki",
}


def was_meant_as_dump(file: File) -> bool:
    if file.named or _is_in_attachments(file.path):
        return True
    *folders, name = file.name.lower().split("/")
    if _ORDINARY_NAME.fullmatch(name) or _BACKUP_EXTRAS.intersection(folders[-3:]):
        # A repository can be called "wiki" too, and then its items lie in such a folder.
        in_items_folder = bool(folders) and folders[-1] in ("pulls", "issues")
        return in_items_folder and name[:1].isdigit()
    return bool(_DUMP_NAME.fullmatch(name))


def is_backups_attachment(path: str) -> bool:
    """Anyone can upload one, so it is never read as a dump, whatever it holds."""
    return _is_in_attachments(path) and os.path.basename(path) != _ATTACHMENT_LIST


def _is_in_attachments(path: str) -> bool:
    return bool(_IN_ATTACHMENTS.search(path.replace(os.sep, "/")))


def backup_root(folder: str) -> str | None:
    """ROOT, for python-github-backup's ROOT/repositories/NAME/pulls, and likewise for its issues."""
    match Path(os.path.abspath(folder)).parts:
        case (*root, "repositories", _, "pulls" | "issues"):
            return os.path.join(*root)
    return None


def is_passed_over(member: str) -> bool:
    """Whether to skip a member of an archive. There, only its name shows a bare git repository."""
    *folders, name = member.split("/")
    in_skipped_folder = any(folder.endswith(".git") or _NEVER_DUMPS.fullmatch(folder) for folder in folders)
    return in_skipped_folder or bool(_NEVER_DUMPS.fullmatch(name)) or is_backups_attachment(member)


def find_files(paths: Sequence[str], notices: list[Notice], clones: Sequence[str] = ()) -> list[File]:
    """Without those of the `clones`, unless a path leads straight to one or into it."""
    real_clones = set(map(os.path.realpath, clones))
    absolute = cache(os.path.abspath)
    by_place: dict[tuple[str, str], File] = {}  # by absolute folder and name, as paths may overlap
    for path in sorted(paths):
        try:
            status = os.stat(path)
        except OSError as error:
            raise PullbookError(
                f"{path}: {error.strerror}. Give the path of a dump, a folder or an archive"
            ) from None
        if stat.S_ISDIR(status.st_mode):
            found = _walk(path, notices, real_clones)
        else:
            found = iter([_file(path, os.path.basename(path), status, named=True)])
        for file in found:
            folder, name = os.path.split(file.path)
            by_place.setdefault((absolute(folder), name), file)
    # A part of a backup is as old as the whole.
    for root in map(backup_root, {folder for folder, _ in by_place}):
        if root and os.path.isfile(path := os.path.join(root, LAST_UPDATE)):
            by_place.setdefault((root, LAST_UPDATE), _file(path, LAST_UPDATE, os.stat(path)))
    return sorted(by_place.values(), key=lambda file: (file.name, file.path))


def barren_paths(paths: Sequence[str], accounted_for: list[File]) -> list[Notice]:
    """A notice for each path that has none of these files, which gave something or have a notice already."""
    below = {os.path.join(os.path.abspath(file.path), "") for file in accounted_for}
    text = f"no pull request or issue was found in it. Leave this path out, or fill it. {HOW_TO_DUMP}"
    notices = []
    for path in dict.fromkeys(paths):
        prefix = os.path.join(os.path.abspath(path), "")
        if prefix not in below and not any(each.startswith(prefix) for each in below):
            name = plain_name(os.path.basename(os.path.normpath(path)))
            notices.append(Notice(File(path, name), text))
    return notices


def refuse_to_replace_dump(output: str, paths: Sequence[str]) -> None:
    """Of the files under these paths, by whatever name, only an earlier export may be written over."""
    if not os.path.isfile(output):
        return
    with suppress(OSError), open(output, "rb") as stream:
        start = stream.read(100)
        if not start or starts_own_export(start):
            return
    for file in find_files(paths, notices=[]):
        if os.path.samefile(file.path, output):
            alias = "" if os.path.abspath(file.path) == os.path.abspath(output) else f" ({file.path})"
            raise PullbookError(
                f"{output} is also an input{alias}, and dumps are never changed. Choose another file"
            )


def _file(path: str, name: str, status: os.stat_result, named: bool = False) -> File:
    return File(
        path=path,
        name=plain_name(name),
        named=named,
        # A pipe's status says nothing about what will come through it.
        signature=signature(status) if stat.S_ISREG(status.st_mode) else "",
        changed_ns=max(status.st_mtime_ns, status.st_ctime_ns),
        size=status.st_size,
    )


def plain_name(name: str) -> str:
    """A file's name with "?" for each byte that is not valid in UTF-8."""
    return name.encode(errors="replace").decode()


def _walk(
    folder: str,
    notices: list[Notice],
    clones: Container[str],
    prefix: str = "",
    above: frozenset[str] = frozenset(),
    generated: frozenset[str] = frozenset(),
) -> Iterator[File]:
    """The files in a folder and below.

    `prefix` is the way from the folder that the user named to this one, and `above` has the real paths
    along it. `generated` has the names of the files that pullbook wrote as a site.
    """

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
    if prefix and (real in clones or _is_cache_or_clone(prefix, entries)):
        return
    if _is_in_attachments(os.path.join(os.path.abspath(folder), _ATTACHMENT_LIST)):
        entries = {name: entry for name, entry in entries.items() if name == _ATTACHMENT_LIST}
    for name, entry in sorted(entries.items()):
        if _NEVER_DUMPS.fullmatch(name) or prefix + name in generated:
            continue
        try:
            status = entry.stat()
        except OSError as error:
            warn(entry.path, prefix + name, f"it cannot be opened ({error.strerror}). Mend or remove it")
            continue
        if stat.S_ISDIR(status.st_mode):
            yield from _walk(entry.path, notices, clones, f"{prefix}{name}/", above | {real}, generated)
        elif stat.S_ISREG(status.st_mode):
            yield _file(entry.path, prefix + name, status)


def _is_cache_or_clone(prefix: str, names: Container[str]) -> bool:
    is_bare_git = all(name in names for name in ("HEAD", "objects", "refs"))
    is_backups_clone = ".git" in names and prefix.endswith(("repository/", "wiki/")) and "pulls" not in names
    return CACHE_TAG in names or is_bare_git or is_backups_clone

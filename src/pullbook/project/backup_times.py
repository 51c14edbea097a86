"""Tells when each repository was last backed up, where one backup holds several.

An idle repository's own dumps end long before the backup was made. Without the backup's time, its old work
would look new. Dumps that lie in no such backup keep their own time.
"""

import os
from collections import defaultdict

from pullbook.merge.identity import ItemKey
from pullbook.merge.parts import Found
from pullbook.model import formats
from pullbook.read.files.finding import backup_root


def backup_times(items: dict[ItemKey, list[Found]], recorded: dict[str, str]) -> dict[str, str]:
    """By repository. `recorded` has the time in each `last_update` file, by its folder.

    A backup is at least as new as the last change in any of its repositories.
    """
    newest: dict[str, str] = defaultdict(str)
    for folder, time in recorded.items():
        backup = backup_root(folder) or os.path.abspath(folder)
        newest[backup] = max(newest[backup], time)

    roots = {folder: backup_root(folder) for folder in {e.file.folder for f in items.values() for e in f}}
    backups_of: dict[str, set[str]] = defaultdict(set)
    for (repo, _), found in items.items():
        for each in found:
            if root := _backup_of(each, roots):
                newest[root] = max(newest[root], each.part.stamp)
                backups_of[repo].add(root)
    return {repo: max(newest[root] for root in backups) for repo, backups in backups_of.items()}


def _backup_of(found: Found, roots: dict[str, str | None]) -> str | None:
    if found.part.format == formats.MIGRATION:
        return found.file.folder
    # These are made for one repository at a time, wherever they are kept.
    has_own_time = found.part.is_capture or found.part.format == formats.METADATA_BACKUP
    return None if has_own_time else roots[found.file.folder]

"""One hash of all that a site is made from. While it stays the same, a build has nothing to work out.

Whatever a page comes to read, besides the items, the settings and the templates, must be added here.
"""

from contextlib import suppress

import msgspec

from pullbook.hashing import fingerprint
from pullbook.project.clones import Opened
from pullbook.project.project import Project
from pullbook.read.git.clone import GitFailed
from pullbook.read.git.pull_heads import pull_heads
from pullbook.render.attachments import state_of_saved_copies
from pullbook.render.template_files import static_version, templates_version


def site_inputs(project: Project, options: object) -> str:
    collection, clones, items_version = project.inputs
    settings = project.settings
    with_sets = project.layout, list(map(_state_of, clones))
    # As text, since a path need not be Unicode.
    choices = ascii((settings, options, msgspec.to_builtins(with_sets, order="deterministic")))
    return fingerprint(
        items_version,
        choices,
        templates_version(settings.templates),
        static_version(settings.css),
        state_of_saved_copies(collection.repositories),
    )


def _state_of(opened: Opened) -> list[object]:
    history = opened.history
    state: list[object] = [opened.repo, opened.is_known_by_remote, opened.refs, opened.held_back]
    state += [history.branches, history.tags, history.default_branch, opened.how_to_fetch]
    with suppress(GitFailed):
        state.append(opened.clone.read("count-objects", "--verbose"))  # a partial clone may have been mended
        state.append(pull_heads(opened.clone))
    return state

"""One hash of all that a site is made from. While it stays the same, a build has nothing to work out.

If a page comes to read anything else, that must be added here.
"""

from pullbook.hashing import fingerprint
from pullbook.project.project import Project
from pullbook.render.attachments import state_of_saved_copies
from pullbook.render.template_files import static_version, templates_version


def site_inputs(project: Project, options: object) -> str:
    settings = project.settings
    return fingerprint(
        options,
        project.layout,
        project.version,
        templates_version(settings.templates),
        static_version(settings.css),
        state_of_saved_copies(project.collection.repositories),
    )

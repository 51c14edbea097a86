"""The named queries of pullbook.toml: a team's standing views."""

from pullbook.config.settings import Settings
from pullbook.model.record import Record


class View(Record):
    name: str
    query: str


def standing_views(settings: Settings) -> list[View]:
    return [View(name, query) for name, query in settings.views.items()]

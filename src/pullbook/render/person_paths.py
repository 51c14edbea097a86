"""Which page a login leads to."""

from pullbook.analyse.catalogue import Catalogue
from pullbook.render import urls


def person_path(catalogue: Catalogue, login: str | None) -> str | None:
    person = catalogue.people.get((login or "").lower())
    return urls.person(person.login) if person else None


def odd_author_paths(catalogue: Catalogue) -> dict[str, str]:
    """The authors whose page is not at `urls.plain_person`, with its path: empty if they have none."""
    authors = sorted({item.author for item in catalogue.items.values() if item.author})
    paths = {login: person_path(catalogue, login) or "" for login in authors}
    return {login: path for login, path in paths.items() if path != urls.plain_person(login)}

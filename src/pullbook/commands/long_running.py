"""For the commands that stay running, and so must follow the settings as they are edited."""

from collections.abc import Callable

import click

from pullbook.commands.options import reads_dumps
from pullbook.errors import PullbookError
from pullbook.project.project import Request


def request_reader(*own_options: str) -> Callable[[], Request]:
    """Gives a function that makes the running command's Request anew, from the settings as they are then."""
    given = click.get_current_context().params
    arguments = {name: value for name, value in given.items() if name not in own_options}

    def read() -> Request:
        made: list[Request] = []
        try:
            reads_dumps(lambda request: made.append(request))(**arguments)
        except click.UsageError as error:  # `dumps` is no longer set
            raise PullbookError(error.message) from None
        return made[0]

    return read

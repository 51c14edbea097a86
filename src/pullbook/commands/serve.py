"""`pullbook serve`: shows the site on this computer, and rebuilds it as its inputs are edited."""

import signal
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from pullbook.commands.options import reads_dumps, request_reader
from pullbook.commands.printing import print_text
from pullbook.errors import PullbookError
from pullbook.project.project import Request


@click.command(short_help="Show the site on this computer, and rebuild it on every edit.")
@reads_dumps
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="N",
    help="0 is any free one. [default: 8000]",
)
def serve(request: Request, port: int) -> None:
    """Serve the site on this computer as GitHub Pages would, until Ctrl-C.

    The browser reloads when the dumps, settings, templates or CSS change.
    """
    from pullbook.preview.github_pages import serving
    from pullbook.preview.live_site import LiveSite

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the folder is removed then too
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="pullbook-"))
        site = LiveSite(request_reader(), Path(folder))
        try:
            address = stack.enter_context(serving(site.reply, port)) + "/"
        except OSError as error:
            raise PullbookError(
                f"cannot serve on port {port}: {error.strerror}. Give another with --port"
            ) from None
        site.keep_building(request, address, announce=lambda: print_text(f"{address}\n"))

"""`pullbook mcp`: answers a coding agent over standard input and output."""

from importlib.util import find_spec

import click

from pullbook.commands.options import reads_dumps, request_reader
from pullbook.errors import PullbookError
from pullbook.project.project import Request


@click.command(short_help="Answer a coding agent, by the Model Context Protocol.")
@reads_dumps
def mcp(request: Request) -> None:
    """Serve search, items, why, release notes and the queue to a coding agent, which starts this command."""
    if not find_spec("mcp"):
        raise PullbookError(
            'this command needs the MCP SDK. Add it with `pip install "path/to/pullbook[mcp]"`'
        )
    from pullbook.agents.server import make_server

    make_server(request_reader()).run("stdio")

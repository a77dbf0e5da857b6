"""Open your twin's page in a browser, and answer the HTTP API. Only this computer can reach them."""

from __future__ import annotations

import argparse
import errno
import threading
import webbrowser
from contextlib import suppress

from digital_twin.errors import TwinError
from digital_twin.interfaces.cli import console
from digital_twin.interfaces.web import api
from digital_twin.interfaces.web.server import Server
from digital_twin.store.home import Home

EXAMPLE = "twin serve --port 8946 --no-open"
DEFAULT_PORT = 8946


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=_port, default=DEFAULT_PORT, metavar="N", help="default: %(default)s; 0 picks a free one"
    )
    parser.add_argument("--no-open", action="store_true", help="only print the page's address")


def run(home: Home, options: argparse.Namespace) -> None:
    home.require()
    with _listen(home, options.port) as server, suppress(KeyboardInterrupt):
        print(server.page_url, flush=True)
        console.warn(
            "Open that address in a browser, and share it with nobody: it is the key to your twin. Ctrl-C stops.\n"
            f"Scripts use {server.origin}/api/v1/ with the token in {api.token_path(home)}"
        )
        if not options.no_open and console.is_interactive():
            # Some launchers do not return until the browser is closed.
            threading.Thread(target=webbrowser.open, args=(server.page_url,), daemon=True).start()
        server.serve_forever()


def _listen(home: Home, port: int) -> Server:
    try:
        return Server(home, port)
    except OSError as error:
        if error.filename or error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise
        raise TwinError(f"Port {port} is in use or reserved. Name another with --port, or 0 for a free one.") from None


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) < 2**16):
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)

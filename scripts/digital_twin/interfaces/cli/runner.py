"""Parse a command's arguments, run it, and turn its errors into messages and exit codes."""

from __future__ import annotations

import argparse
import io
import os
import sqlite3
import sys
from types import ModuleType

from digital_twin.errors import TwinError, describe_os_error
from digital_twin.interfaces.cli.console import warn
from digital_twin.interfaces.views import ERASURE_UNFINISHED
from digital_twin.store import ledger
from digital_twin.store.home import Home, locate
from digital_twin.text import whole_characters


def run_module(module: ModuleType, program: str, arguments: list[str] | None = None) -> int:
    _use_utf8()
    parser = argparse.ArgumentParser(
        prog=program,
        description=module.__doc__,
        epilog=f"example:\n  {module.EXAMPLE}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # An abbreviation that works today would break when a flag is added.
    )
    module.configure(parser)
    parser.add_argument("--home", metavar="DIR", help="the twin's folder (default: $TWIN_HOME)")
    options = parser.parse_args(arguments)
    try:
        home = locate(options.home)
        _complete_erasure(home)
        code = module.run(home, options)
        sys.stdout.flush()
        return int(code or 0)
    except TwinError as error:
        warn(f"{program}: {error}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        warn(f"{program}: {describe_os_error(error)}")
    except (sqlite3.Error, UnicodeDecodeError) as error:
        warn(f"{program}: The database answered unexpectedly ({error}). Run `twin doctor`; if it is well, report this.")
    except MemoryError:
        warn(f"{program}: There is not enough memory. What was saved is safe. Close other programs, or send less.")
    except KeyboardInterrupt:
        warn(f"{program}: interrupted. What was saved is safe, and you can run it again.")
        return 130
    return 1


def text_argument(value: str) -> str:
    """For argparse: bytes that the locale could not decode are read as UTF-8."""
    return whole_characters(value.encode(errors="surrogateescape").decode(errors="replace"))


def _complete_erasure(home: Home) -> None:
    if ledger.is_unfinished(home):
        from digital_twin.forgetting import erase

        try:
            warn("An unfinished erasure has now been completed." if erase.complete(home) else ERASURE_UNFINISHED)
        except TwinError as error:  # The command may be the very repair that is needed.
            warn(f"An erasure is still unfinished. {error}")


def _use_utf8() -> None:
    """Whatever the locale or the Windows code page, text goes out, and comes in, as UTF-8."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
            if stream is not sys.stdin:
                stream.reconfigure(newline="\n")  # Windows would add a carriage return, even where there is one.

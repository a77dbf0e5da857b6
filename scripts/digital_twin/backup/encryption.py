"""Hand an archive to age or gpg. They ask for passphrases themselves, so none passes through this program."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, NamedTuple

from digital_twin.errors import TwinError
from digital_twin.store import files

TOOLS = ("age", "gpg")
_FINGERPRINT = re.compile(r"(0x)?([0-9A-Fa-f]{40}|[0-9A-Fa-f]{64})!?")
_GPG_KEY_ADVICE = (
    " gpg takes a name only for a key that it has and trusts. Import the key, then give --recipient its whole"
    " fingerprint (`gpg --fingerprint` shows it), or trust it with `gpg --edit-key NAME trust`."
)


class CannotDecrypt(TwinError):
    """The archive may well be sound, but its key is not at hand."""


class Lock(NamedTuple):
    tool: str
    recipients: Sequence[str] = ()  # with none, a passphrase
    passphrase_file: str | None = None


class Key(NamedTuple):
    identity: str | None = None
    passphrase_file: str | None = None


def choose(tool: str | None, recipients: Sequence[str], passphrase_file: str | None) -> Lock:
    """Return how to encrypt. With no tool named, it is the one that fits the key, or else the one installed."""
    if passphrase_file and (recipients or tool == "age"):
        raise TwinError("--passphrase-file is for gpg without --recipient. age reads a passphrase from the terminal.")
    tool = tool or _fitting_tool(recipients, passphrase_file)
    _program(tool)
    return Lock(tool, recipients, passphrase_file)


@contextmanager
def encrypting(lock: Lock | None, output: IO[bytes]) -> Iterator[IO[bytes]]:
    """Yield a stream whose bytes reach `output` encrypted. They go through a pipe, and never to disk as they are."""
    if lock is None:
        yield output
        return
    recipients = [f"--recipient={each}" for each in lock.recipients]
    if lock.tool == "age":
        command = [_program("age"), *(recipients or ["--passphrase"])]
    else:
        mode = ["--batch", "--encrypt", *recipients] if recipients else ["--symmetric"]
        if recipients and all(_FINGERPRINT.fullmatch(each.replace(" ", "")) for each in lock.recipients):
            mode.append("--trust-model=always")  # Trust ties a name to a key, and here the owner named the key itself.
        command = [*_gpg(lock.passphrase_file), "--compress-algo=none", *mode]
    with tempfile.TemporaryFile() as stderr:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=stderr, env=_environment())
        assert process.stdin
        is_whole = False
        try:
            with suppress(BrokenPipeError), process.stdin:
                yield process.stdin
                is_whole = True
        except BaseException:
            process.terminate()
            raise
        finally:
            process.wait()
        if process.returncode or not is_whole:
            stderr.seek(0)
            advice = _GPG_KEY_ADVICE if lock.tool == "gpg" and recipients else ""
            said = _gist(stderr.read())
            raise TwinError(f"{lock.tool} could not encrypt, so no backup was made.{advice} It said: {said}")


def tool_of(path: str) -> str | None:
    """Return the tool that encrypted a file, or None if it is not encrypted."""
    with open(path, "rb") as file:
        start = file.read(40)
    if start.startswith((b"age-encryption.org/", b"-----BEGIN AGE")):
        return "age"
    # An OpenPGP message opens with a session key packet, in the old or the new format.
    is_pgp = start.startswith(b"-----BEGIN PGP") or start[:1] in (b"\x84", b"\x85", b"\x8c", b"\xc1", b"\xc3")
    return "gpg" if is_pgp else None


def decrypt(tool: str, path: str, key: Key, target: str) -> None:
    if not shutil.which(tool):
        raise CannotDecrypt(f"{path} is encrypted with {tool}, which is not on PATH. Install it.")
    if tool == "age":
        command = [_program("age")]
        if key.identity:
            command.append(f"--identity={key.identity}")
        advice = "Name its key with --identity FILE, or run this in a terminal to type its passphrase."
    else:
        command = _gpg(key.passphrase_file)
        advice = "Import its secret key into gpg, or give --passphrase-file FILE."
    with open(target, "xb", opener=files.open_private) as output:
        done = subprocess.run([*command, "--decrypt", path], stdout=output, stderr=subprocess.PIPE, env=_environment())
    if done.returncode:
        raise CannotDecrypt(f"{tool} could not decrypt {path}. {advice} It said: {_gist(done.stderr)}")


def _fitting_tool(recipients: Sequence[str], passphrase_file: str | None) -> str:
    if recipients:
        return "age" if recipients[0].startswith(("age1", "ssh-")) else "gpg"
    if passphrase_file or (shutil.which("gpg") and not shutil.which("age")):
        return "gpg"
    return "age"


def _gpg(passphrase_file: str | None) -> list[str]:
    """Left to itself, gpg would look for an unknown recipient on the network."""
    command = [_program("gpg"), "--quiet", "--disable-dirmngr", "--output=-"]
    if passphrase_file:
        command += ["--batch", "--pinentry-mode=loopback", f"--passphrase-file={passphrase_file}"]
    return command


def _program(tool: str) -> str:
    found = shutil.which(tool)
    if not found:
        raise TwinError(f"{tool} is not on PATH. Install it, or leave out --encrypt.")
    return found


def _environment() -> dict[str, str]:
    """gpg finds the terminal through its standard input, which here is the archive."""
    if sys.platform != "win32" and os.isatty(0):
        return {"GPG_TTY": os.ttyname(0), **os.environ}
    return dict(os.environ)


def _gist(stderr: bytes) -> str:
    return " ".join(stderr.decode(errors="replace").split())[:400] or "nothing"

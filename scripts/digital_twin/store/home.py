"""Where one person's data lives.

Paths are strings throughout the hooks' code: importing pathlib would cost a prompt more than recording it does.
"""

from __future__ import annotations

import os

from digital_twin.errors import NoTwin, StoreUnavailable

SILENCE = "TWIN_HOOKS_OFF"  # Set for a model that the twin itself runs: its prompt is not the owner speaking.
PLUGIN = "TWIN_PLUGIN"  # Set by whatever starts the program as the plugin.
PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

# What only a twin that has been in use leaves behind, besides its database and transcripts.
_TRACES = ("db/sessions", "db/held.json", "db/backup.json", "db/forgotten", "model/personality.json")


class Home:
    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = os.path.abspath(os.path.expanduser(root))
        self.db = os.path.join(self.root, "db")
        self.model = os.path.join(self.root, "model")
        self.transcripts = os.path.join(self.root, "transcripts")
        self.workspace = os.path.join(self.root, "workspace")
        self.database = os.path.join(self.db, "twin.db")
        self.copies = os.path.join(self.db, "copies")  # taken before a migration, or set aside by a repair
        self.erasure_lock = os.path.join(self.db, "erasure.lock")
        self.states = os.path.join(self.db, "sessions")

    @property
    def data_folders(self) -> tuple[str, ...]:
        return self.db, self.model, self.transcripts, self.workspace

    @property
    def initialised(self) -> bool:
        return os.path.exists(self.database)

    @property
    def has_history(self) -> bool:
        """Whether a twin has lived here. Then a missing or empty database is a loss, and no fresh start."""
        if any(os.path.exists(os.path.join(self.root, trace)) for trace in _TRACES):
            return True
        return os.path.isdir(self.transcripts) and any(name.endswith(".log") for name in os.listdir(self.transcripts))

    @property
    def is_checkout(self) -> bool:
        source = checkout()
        return source is not None and os.path.realpath(source) == os.path.realpath(self.root)

    def require(self) -> None:
        if self.initialised:
            return
        if self.has_history:
            raise StoreUnavailable(
                f"The database {self.database} is missing. Put it back, or run `twin doctor --repair`."
            )
        raise NoTwin(
            f"There is no twin in {self.root} yet. Run `twin start` or `twin init`, or name another folder with --home."
        )


def checkout() -> str | None:
    """The repository that this code runs from, or None when it is installed."""
    scripts = os.path.dirname(PACKAGE)
    if os.path.basename(scripts) == "scripts" and os.path.exists(os.path.join(scripts, "twin.py")):
        return os.path.dirname(scripts)
    return None


def is_plugin() -> bool:
    return bool(os.environ.get(PLUGIN)) or is_clients_copy()


def is_clients_copy() -> bool:
    """Whether this code is in a client's store of plugins, which an update or an uninstall deletes."""
    return any(os.path.join("", "plugins", store, "") in PACKAGE for store in ("cache", "marketplaces"))


def locate(named: str | None = None) -> Home:
    return Home(named or os.environ.get("TWIN_HOME") or _checkout_as_home() or "~/digital-twin")


def _checkout_as_home() -> str | None:
    """A clone is its own home. The plugin makes none there, but uses a twin that lives in the clone it came from."""
    source = checkout()
    if source and is_plugin() and (is_clients_copy() or not Home(source).initialised):
        return None
    return source

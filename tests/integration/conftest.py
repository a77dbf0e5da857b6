from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from tests.integration.homes import SECRET, TO_TOMAS, TwinAt, commit_work_tree, fresh_clone
from tests.integration.rig import VERSION, Claude
from tests.integration.sandbox import Sandbox
from tests.support import OWNER, ProcessTwin, whatsapp

_INSTALL = f"""
    npm install --prefix DIR @anthropic-ai/claude-code@{VERSION}
    export TWIN_TEST_CLAUDE=DIR/node_modules/.bin/claude"""


@pytest.fixture
def blank(tmp_path: Path) -> ProcessTwin:
    """Here, this fixture and `twin` run every script as a real process."""
    return ProcessTwin(tmp_path)


@pytest.fixture
def claude(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Claude]:
    """The pinned client, isolated. Every process it starts ends with the test."""
    client = Path(os.environ.get("TWIN_TEST_CLAUDE", ""))
    if not client.is_file():
        pytest.fail(f"TWIN_TEST_CLAUDE must be the path of Claude Code {VERSION}:{_INSTALL}", pytrace=False)
    with closing(Sandbox()) as sandbox:
        # Not tmp_path, which is named for the test and can be too long to hold a socket.
        claude = Claude(client, tmp_path_factory.mktemp("claude"), sandbox)
        if (found := claude.version()) != VERSION:
            pytest.fail(f"TWIN_TEST_CLAUDE reports version {found!r}, not {VERSION}:{_INSTALL}", pytrace=False)
        yield claude


@pytest.fixture(scope="session")
def repository(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("repository")
    commit_work_tree(folder)
    return folder


@pytest.fixture
def clone(repository: Path, tmp_path: Path) -> TwinAt:
    """A fresh clone that has not been initialised."""
    return fresh_clone(repository.as_uri(), tmp_path)


@pytest.fixture
def cloned_twin(clone: TwinAt) -> TwinAt:
    clone.cli("init", "--name", OWNER)
    return clone


@pytest.fixture
def owner(tmp_path: Path) -> TwinAt:
    """A twin that has read a personal chat and one about work."""
    plain = ProcessTwin(tmp_path)
    twin = TwinAt(tmp_path, plain.path, *plain.command("twin"))
    twin.cli("init", "--name", OWNER)
    for name, said in (("Ada Okafor", SECRET), ("Tomas Reyes", TO_TOMAS)):
        chat = twin.file(f"WhatsApp Chat with {name}.txt", whatsapp(f"{name}: Any news?", f"{OWNER}: {said}"))
        twin.cli("import", chat, "--me", OWNER)
    twin.learn(SECRET, facet="stress_responses", trait="health", value="Fears a biopsy result")
    twin.learn(f"Keep it short, {SECRET}", "s2", facet="preferences", trait="brevity", value="Prefers short answers")
    return twin


@pytest.fixture
def project(tmp_path: Path) -> Path:
    (tmp_path / "shop").mkdir()
    return tmp_path / "shop"

"""Small homes made by each format version, of an invented person. A released one is never made again.

`python3 -m tests.promised.homes` makes the one for a new version, its backup and its dump, and notes what it holds.
"""

import json
import tempfile
import zipfile
from pathlib import Path

from digital_twin.store.sqlite_file import FORMAT_VERSION
from tests.support import Twin, candidate, fact

FOLDER = Path(__file__).parent
NEWEST = FOLDER / f"home-{FORMAT_VERSION}.zip"
AS_OF = "2027-01-01"


def unpack(archive, twin):
    """Returns what the home held when it was made."""
    with zipfile.ZipFile(archive) as zipped:
        zipped.extractall(twin.path)
    twin.cli("init")
    return held(archive)


def held(archive):
    with zipfile.ZipFile(archive) as zipped:
        return json.loads(zipped.read("held.json"))


def holdings(twin):
    twin.run("export_model", "--as-of", AS_OF)
    commands = (["messages"], ["sessions"], ["task"], ["approve"], ["hold"], ["fidelity"], ["people"])
    return {"model": twin.exported()["dimensions"], **{command[0]: twin.report(*command) for command in commands}}


def _live(twin):
    twin.cli("demo", "--keep", twin.path)
    twin.learn("never going back to an office")
    twin.learn("I miss the lab lunches", action="contradict", value="Misses colleagues")
    window = twin.window()
    window.exchange("#private my knee hurts at the wheel")
    window.exchange("please forget the purple walrus")
    window.tool("twin_suggest", form="lesson", name="openings", text="Open with the new plan.")
    window.tool("twin_voice_check", draft="hi tomas, the bowls are a week late", to="Tomas")
    window.tool("twin_propose", candidates=[candidate("knee hurts at", facet="limits", trait="knee", value="Bad knee")])
    dog, _ = twin.know(
        fact("my beagle Pepper snores", "pets", "Has a beagle, Pepper", also=["dog"], share="personal"),
        fact("I glaze on Fridays", "studio", "Glazes on Fridays", share="work"),
    )
    twin.tool("twin_propose", portrait=[{"text": "A potter with a beagle, Pepper.", "cites": [dog]}])
    twin.cli("review", dog, "--share", "sensitive")
    twin.tool("twin_calibrate")
    twin.tool("twin_calibrate", predictions=[])
    twin.cli("calibrate", stdin="1\n" * 10)
    window.end()
    twin.window(key="dev-session").exchange("#dev")
    twin.cli("hold", "send_email")
    twin.cli("people", "--merge", "Tomas Reyes", "tomas@reyes.example")
    twin.cli("forget", "--text", "purple walrus", "--yes")
    twin.run("session_end", "--all-stale", "--max-age", 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(NEWEST, "x", zipfile.ZIP_DEFLATED) as zipped:
        twin = Twin(scratch)
        _live(twin)
        zipped.writestr("held.json", json.dumps(holdings(twin)))
        for folder in ("db", "transcripts", "workspace"):
            for path in sorted((twin.path / folder).rglob("*")):
                zipped.write(path, path.relative_to(twin.path))
        twin.cli("export", "json", "--private", "-o", FOLDER / f"dump-{FORMAT_VERSION}.json")
        twin.cli("backup", FOLDER / f"backup-{FORMAT_VERSION}.tar.gz")

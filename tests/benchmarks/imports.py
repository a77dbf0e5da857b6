"""Import: WhatsApp parsing beside whatstk and chat-miner, growth with size, peak memory, and a live hook's wait."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from digital_twin.importers.entries import Entry, Options
from digital_twin.importers.files import Folder
from digital_twin.importers.formats import whatsapp
from tests.benchmarks import exports, seeding, timing

MEMORY_LIMIT_MB = 300


def parse_with_twin(path):
    file = Folder(str(path.parent)).find(path.name)
    return [item for item in whatsapp.read(file, Options()) if isinstance(item, Entry)]


def parse_with_whatstk(path):
    from whatstk import df_from_whatsapp

    return df_from_whatsapp(str(path))


def parse_with_chat_miner(path):
    from chatminer.chatparsers import WhatsAppParser

    parser = WhatsAppParser(str(path))
    parser.parse_file()
    return parser.parsed_messages._parsed_messages  # Its public way out builds a data frame, which is not parsing.


def timed_parse(parse, path, messages):
    started = time.perf_counter()
    found = len(parse(path))
    assert found == messages, f"{parse.__name__} found {found} of {messages}"
    return time.perf_counter() - started


def timed_import(scratch, path):
    twin = seeding.twin_with_messages(scratch / "home", 0)
    seconds, _ = timing.run(twin.command("twin", "import", path), twin.env)
    shutil.rmtree(scratch / "home")
    return seconds


def comparisons(scratch, scale):
    few = max(100, round(50_000 * scale))
    small, large = (exports.whatsapp(scratch / f"{size}.txt", size) for size in (few, few * 10))
    peers = {"whatstk": parse_with_whatstk, "chatminer": parse_with_chat_miner}
    parsers = {"twin": parse_with_twin, **{name: parse for name, parse in peers.items() if find_spec(name)}}
    for name in peers.keys() - parsers.keys():
        print(f"{name} is not installed, and is left out")
    seconds = timing.in_turns({name: partial(timed_parse, parse, small, few) for name, parse in parsers.items()}, 2)
    for name in list(parsers)[1:]:
        yield timing.Comparison(f"parse {few:,} WhatsApp messages, against {name}", seconds["twin"], seconds[name], 1)

    rounds = 3 if scale <= 1 else 1
    seconds = timing.in_turns({path: partial(timed_import, scratch, path) for path in (small, large)}, rounds)
    yield timing.Comparison(f"import {few * 10:,} messages against {few:,}", seconds[large], seconds[small], 12)


def within_memory(scratch, write, size):
    """Import one big export, while a live session logs a message every second."""
    twin, path = seeding.twin_with_messages(scratch / "home", 0), write(scratch / write.__name__, size)
    command = twin.command("twin", "import", path, "--me", exports.ADDRESS, "--json")
    # A child's peak counts what its parent held when it forked, so a small process starts the import and reports.
    measuring = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    started, waits = time.perf_counter(), []
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", measuring, *command], env=twin.env, **pipes) as process:
        while process.poll() is None:
            payload = {"hook_event_name": "UserPromptSubmit", "session_id": "live", "prompt": "still here"}
            waits.append(timing.run(twin.command("hook"), twin.env, json.dumps(payload))[0])
            time.sleep(1)
        report, peak = map(json.loads, process.stdout)
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    written = sum(each.stat().st_size for each in [path, *path.rglob("*")] if each.is_file())
    print(
        f"{write.__name__:9}{written / 1e6:6,.0f} MB, {report['own'] + report['others']:9,} messages: "
        f"{time.perf_counter() - started:4.0f} s, peak {megabytes:3.0f} MB, slowest hook {max(waits):.2f} s",
        flush=True,
    )
    shutil.rmtree(scratch / "home")
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()
    return megabytes < MEMORY_LIMIT_MB and not report["problems"]


def main():
    scale = timing.scale_option(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        missed = timing.report(comparisons(Path(scratch), scale))
        sizes = {exports.mbox: 1e9, exports.chatgpt: 5e8, exports.telegram: 5e8, exports.git: 1e5}
        fitted = [within_memory(Path(scratch), write, size * scale) for write, size in sizes.items()]
    return int(missed or not all(fitted))


if __name__ == "__main__":
    sys.exit(main())

"""Meet each stated limit, and pass it, with the twin's memory capped. Linux only, where the cap is enforced."""

import http.client
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import closing
from pathlib import Path

from tests.benchmarks import seeding
from tests.support import OWNER, candidate, mail

CAP_MB = 1000
MIB = 2**20
# A child's peak counts what its parent held when it forked, so a small process starts the twin and reports.
CAPPED = f"""
import resource, signal, subprocess, sys
resource.setrlimit(resource.RLIMIT_AS, ({CAP_MB} * 10**6,) * 2)
child = subprocess.Popen(sys.argv[2:])
signal.signal(signal.SIGTERM, lambda *_: child.terminate())
code = child.wait()
open(sys.argv[1], "w").write(str(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss))
sys.exit(code)
"""
SAID = "we moved to the coast and I took a job at the boatyard. "
ROW = {"speaker": OWNER, "text": SAID}


def prose(size):
    paragraph = SAID * 8 + "\n\n"
    return (paragraph * (size // len(paragraph) + 1))[: size - 1] + "."


def padded(fields, size):
    """A JSON object of that many bytes."""
    return json.dumps({**fields, "more": "x" * (size - len(json.dumps({**fields, "more": ""})))})


def repeated(opening, piece, closing, size):
    """Of exactly that length. `piece` is given a number, so that no two are the same."""
    count = (size - len(opening) - len(closing)) // len(piece.format(0))
    return (opening + "".join(map(piece.format, range(count)))).ljust(size - len(closing)) + closing


def capped(twin, *command):
    return [sys.executable, "-c", CAPPED, str(twin.scratch / "peak"), *twin.command(*command)]


def run(twin, *command, stdin=""):
    """Whether it succeeded, and all that it printed."""
    done = subprocess.run(capped(twin, *command), input=stdin, env=twin.env, capture_output=True, text=True)
    return done.returncode == 0, done.stdout + done.stderr


def imported(twin, name, content):
    return run(twin, "twin", "import", twin.file(name, content), "--me", OWNER, "--mine")


def zipped(twin, name, members, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(twin.scratch / name, "w", method) as archive:
        for member in members:
            archive.writestr(*member)
    return twin.scratch / name


def hook(twin, payload):
    _, printed = run(twin, "hook", stdin=payload)
    return bool(twin.sql("SELECT 1 FROM messages")), printed


def message(twin, size):
    return hook(twin, json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": prose(size)}))


def hook_payload(twin, size):
    return hook(twin, padded({"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": SAID}, size))


def standard_input(twin, size):
    return run(twin, "twin", "voice", "check", stdin=prose(size))


def mcp_message(twin, size):
    _, printed = run(twin, "twin", "mcp", stdin=padded({"jsonrpc": "2.0", "id": 1, "method": "ping"}, size - 1) + "\n")
    return '"result"' in printed, printed


def tool(twin, name, /, **arguments):
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
    _, printed = run(twin, "twin", "mcp", stdin=json.dumps(call))
    return '"isError": false' in printed, printed


def candidates(twin, count):
    twin.log(SAID)
    return tool(twin, "twin_propose", candidates=[candidate(SAID, trait=f"t{n}", value=f"V{n}") for n in range(count)])


def quote(twin, size):
    said = (SAID * 99)[: size - 1] + "."
    twin.log(said)
    return tool(twin, "twin_propose", candidates=[candidate(said)])


def session_id(twin, size):
    return run(twin, "log_message", "--session", "s" * size, "--role", "user", "--content-stdin", stdin=SAID)


def pushed(twin, body):
    command = capped(twin, "twin", "serve", "--port", 0, "--no-open")
    with subprocess.Popen(
        command, env=twin.env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            address = server.stdout.readline().split("/")[2]
            token = (twin.path / "db" / "api-token").read_text().strip()
            with closing(http.client.HTTPConnection(address, timeout=300)) as connection:
                connection.request("POST", "/api/v1/records", body, {"Authorization": f"Bearer {token}"})
                reply = connection.getresponse()
                return reply.status == 200, reply.read().decode()
        finally:
            server.terminate()


def pushed_records(twin, count):
    return pushed(twin, json.dumps({"records": [{**ROW, "id": number} for number in range(count)]}))


def questionnaire(twin, count):
    items = [{"question": f"Question {number}?", "options": ["Yes", "No"]} for number in range(count)]
    return run(twin, "twin", "calibrate", "--items", twin.file("items.json", json.dumps(items)))


def knowledge_file(twin, size):
    (twin.path / "workspace" / "raw" / "note.md").write_text(prose(size))
    _, printed = run(twin, "twin", "knowledge")
    return "1 document" in printed, printed


def zip_members(twin, count):
    members = [("note.md", SAID), *((f"photos/{number}.jpg", b"\xff\xd8\0\0\0\0") for number in range(count - 1))]
    return run(twin, "twin", "import", zipped(twin, "export.zip", members))


def zip_ratio(twin, ratio):
    """Noise sets how well the second member packs: its zeros take a thousandth of their size."""
    size = 64 * MIB
    blob = os.urandom(int(size / (ratio - 0.5) - size / 1000 * 0.5) - size // 2000).ljust(size, b"\0")
    members = [("note.md", SAID), ("blob.bin", blob)]
    return run(twin, "twin", "import", zipped(twin, "export.zip", members, zipfile.ZIP_DEFLATED))


def zips_inside(twin, depth):
    path = zipped(twin, "0.zip", [("note.md", SAID)])
    for level in range(1, depth + 1):
        path = zipped(twin, f"{level}.zip", [(path.name, path.read_bytes())])
    return run(twin, "twin", "import", path)


def web_page(twin, size):
    return imported(
        twin, "page.html", repeated("<html><body>", f"<p><b>{{:08}}</b> {SAID}</p>\n", "</body></html>", size)
    )


def calendar(twin, size):
    event = "BEGIN:VEVENT\nUID:{0:08}\nDTSTART:20240314T100000Z\nSUMMARY:Meeting {0:08}\n"
    event += f"DESCRIPTION:{SAID * 4}\nEND:VEVENT\n"
    return imported(twin, "work.ics", repeated("BEGIN:VCALENDAR\n", event, "END:VCALENDAR\n", size))


def health_records(twin, size):
    condition = {"resourceType": "Condition", "id": "N", "code": {"text": "Asthma"}, "note": [{"text": SAID * 4}]}
    entry = json.dumps({"resource": condition}).replace("{", "{{").replace("}", "}}").replace('"N"', '"{:08}"') + ","
    last = '{"resource": {"resourceType": "Patient"}}]}'
    return imported(twin, "chart.json", repeated('{"resourceType": "Bundle", "entry": [', entry, last, size))


def word_file(twin, xml):
    members = [("[Content_Types].xml", "<Types/>"), ("word/document.xml", xml)]
    return run(twin, "twin", "import", zipped(twin, "text.docx", members), "--mine")


def word_text(twin, size):
    paragraph = f'<p><pPr><jc val="left"/></pPr><r><rPr><b/></rPr><t>{{:08}}</t></r><r><t> {SAID * 4}</t></r></p>'
    return word_file(twin, repeated("<document><body>", paragraph, "</body></document>", size))


def sheet_elements(twin, count):
    rows, spare = divmod(count - 2, 41)
    cells = "".join(f'<c r="{column}{{0}}" s="1" t="n"><v>{{0}}</v></c>' for column in "ABCDEFGHIJKLMNOPQRST")
    data = "".join(map(f"<row>{cells}</row>".format, range(1, rows + 1))) + "<row/>" * spare
    members = {
        "xl/workbook.xml": '<workbook><sheets><sheet name="Log" id="1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="1" Target="log.xml"/></Relationships>',
        "xl/log.xml": f"<worksheet><sheetData>{data}</sheetData></worksheet>",
    }
    return run(twin, "twin", "import", zipped(twin, "log.xlsx", members.items()), "--mine")


def xml_depth(twin, depth):
    opening, closing = "<sdt>" * (depth - 5), "</sdt>" * (depth - 5)
    return word_file(twin, f"<document><body>{opening}<p><r><t>{SAID}</t></r></p>{closing}</body></document>")


def json_record(twin, size):
    said = json.dumps({"sender": "human", "uuid": "N", "text": SAID * 8}).replace('"N"', '"{:08}"')
    chat = repeated('{"uuid": "c", "name": "Chat", "chat_messages": [', "{" + said + "},", said + "]}", size)
    return imported(twin, "conversations.json", f"[{chat}]")


def line(twin, size):
    succeeded, printed = imported(twin, "rows.jsonl", f"{json.dumps(ROW)}\n{padded(ROW, size - 2)}\n")
    return succeeded and "longer than" not in printed, printed


def long_mail(twin, size):
    sender = "mira@okafor.example"
    part = f"--b\nContent-Type: text/plain\n\n{prose(MIB)}\n"
    box = mail(sender, part * (size // MIB) + "--b--", 1, Content_Type="multipart/mixed; boundary=b")
    succeeded, printed = run(twin, "twin", "import", twin.file("sent.mbox", box), "--me", sender)
    return succeeded or "longer than" in printed, printed


# What is limited, how to try it, the limit, and a size that must be refused (None where the rest is passed over).
LIMITS = [
    ("a message, characters", message, 2_000_000, 2_000_001),
    ("a hook's payload, bytes", hook_payload, 32 * MIB, 32 * MIB + 1),
    ("standard input, bytes", standard_input, 32 * MIB, 32 * MIB + 1),
    ("an MCP message, bytes", mcp_message, 4 * MIB, 4 * MIB + 1),
    ("a rule, characters", lambda twin, size: run(twin, "twin", "remember", prose(size)), 1000, 1001),
    ("a summary, characters", lambda twin, size: tool(twin, "twin_summary", summary="x" * size), 1000, 1001),
    ("a quote, characters", quote, 2000, 2001),
    ("candidates in a call", candidates, 200, 201),
    ("a session id, characters", session_id, 128, 129),
    ("a draft, characters", lambda twin, size: tool(twin, "twin_voice_check", draft=prose(size)), 50_000, 50_001),
    (
        "a suggestion, characters",
        lambda twin, size: tool(twin, "twin_suggest", form="lesson", name="tone", text=prose(size)),
        8000,
        8001,
    ),
    ("an HTTP body, bytes", lambda twin, size: pushed(twin, padded(ROW, size)), 8 * MIB, 8 * MIB + 1),
    ("records in a push", pushed_records, 5000, 5001),
    ("a questionnaire, questions", questionnaire, 2000, 2001),
    ("a knowledge file, bytes", knowledge_file, 4 * MIB, 4 * MIB + 1),
    ("a zip, files", zip_members, 500_000, 500_001),
    ("a zip, times its size unpacked", zip_ratio, 195, 205),
    ("zips inside a zip", zips_inside, 1, 2),
    ("Markdown, bytes", lambda twin, size: imported(twin, "note.md", prose(size)), 64 * MIB, 64 * MIB + 1),
    ("HTML, bytes", web_page, 64 * MIB, 64 * MIB + 1),
    ("a calendar, bytes", calendar, 64 * MIB, 64 * MIB + 1),
    ("health records, bytes", health_records, 64 * MIB, 64 * MIB + 1),
    ("a docx's XML, bytes", word_text, 64 * MIB, 64 * MIB + 1),
    ("XML, elements", sheet_elements, 2_000_000, 2_000_001),
    ("XML, levels", xml_depth, 200, 201),
    ("a JSON record, bytes", json_record, 48 * MIB, 48 * MIB + 1),
    ("a line, characters", line, 16 * MIB, 16 * MIB + 1),
    ("a mail, bytes", long_mail, 64 * MIB, None),
]


def attempt(try_it, size, wanted):
    """A column of the report, and whether it went as wanted. Its time includes making the input."""
    scratch = Path(tempfile.mkdtemp())
    try:
        twin, started = seeding.twin_with_messages(scratch, 0), time.perf_counter()
        accepted, printed = try_it(twin, size)
        megabytes = int((scratch / "peak").read_text()) * 1024 / 1e6
    finally:
        shutil.rmtree(scratch)
    is_right = accepted == wanted and not any(sign in printed for sign in ("Traceback", "Memory", "enough memory"))
    column = f"{'taken' if accepted else 'refused':>9}{time.perf_counter() - started:7.1f} s{megabytes:5.0f} MB"
    return column if is_right else f"{column}  WRONG: {printed[-200:]!r}", is_right


def main():
    """Arguments narrow it to the limits whose names hold one of them."""
    print(f"With at most {CAP_MB:,} MB of address space\n{'':45}{'at the limit':>26}{'over it':>26}")
    failed = False
    for name, try_it, limit, over in LIMITS:
        if any(word in name for word in sys.argv[1:] or [""]):
            tries = [attempt(try_it, limit, True), *([attempt(try_it, over, False)] if over else [])]
            print(f"{name:33}{limit:12,}{''.join(column for column, _ in tries)}", flush=True)
            failed = failed or not all(is_right for _, is_right in tries)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

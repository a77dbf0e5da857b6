"""Drive a throw-away twin as its users do: through its scripts."""

import json
import os
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing
from pathlib import Path

from digital_twin.store import clock
from digital_twin.store.home import Home
from tests import in_process

ROOT = Path(__file__).resolve().parent.parent
SCRIPTS = ROOT / "scripts"
OWNER = "Mira Okafor"  # invented


def candidate(quote, **fields):
    defaults = {"action": "new", "facet": "stances", "trait": "remote_work", "value": "Prefers remote work"}
    return {**defaults, "specificity": "specific", "quote": quote, **fields}


def user_environment(folder):
    """The variables that make a folder the user's own. On Windows, sockets also need to know where the system is."""
    if sys.platform != "win32":
        return {"HOME": str(folder)}
    return {
        "HOME": str(folder),
        "USERPROFILE": str(folder),
        "APPDATA": str(folder / "AppData" / "Roaming"),
        "SYSTEMROOT": os.environ["SYSTEMROOT"],
    }


def is_private(path):
    """Whether its mode lets only its owner in. Windows has no modes, so there it need only exist."""
    return os.stat(path).st_mode & 0o077 == 0 or sys.platform == "win32"


class Twin:
    """Scripts run inside the test's process. For a real one, give a call `process=True`, or use a ProcessTwin."""

    always_a_process = False

    def __init__(self, scratch):
        self.scratch = Path(scratch)
        self.path = self.scratch / "twin home"
        self.home = Home(self.path)
        (self.scratch / "user").mkdir(parents=True, exist_ok=True)
        # A PATH of its own, so that no test can reach a real client.
        self.env = {"PATH": os.defpath, **user_environment(self.scratch / "user"), "TWIN_HOME": str(self.path)}

    def command(self, script, *args):
        return [sys.executable, str(SCRIPTS / f"{script}.py"), *map(str, args)]

    def attempt(self, script, *args, stdin="", env=None, process=False):
        """Run a script. Whatever happens, it must not end in a traceback."""
        command = self.command(script, *args)
        given = {
            "input": stdin if isinstance(stdin, bytes) else stdin.encode(),
            "env": {**self.env, **(env or {})},
            "cwd": self.scratch,
        }
        if process or self.always_a_process:
            done = subprocess.run(command, **given, capture_output=True, timeout=120)
        else:
            done = in_process.run(command[1:], **given)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def run(self, script, *args, **options):
        done = self.attempt(script, *args, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def cli(self, *args, **options):
        return self.run("twin", *args, **options)

    def refusal(self, *args, **options):
        done = self.attempt("twin", *args, **options)
        assert done.returncode == 1, done.stdout + done.stderr
        return done.stderr

    def report(self, *args, **options):
        return json.loads(self.cli(*args, "--json", **options))

    def log(self, text, session="s1", role="user", *extra):
        arguments = ("--session", session, "--role", role, "--content-stdin", *extra)
        return json.loads(self.run("log_message", *arguments, stdin=text))

    def propose(self, candidates, session="s1"):
        """The result for each candidate."""
        arguments = ("--session", session, "--observation-candidate", "--content-stdin")
        done = self.attempt("log_message", *arguments, stdin=json.dumps(candidates))
        report = json.loads(done.stdout)
        assert done.returncode == bool(report["refused"])
        return report["results"]

    def finalize(self, session="s1", *extra):
        return json.loads(self.run("session_end", "--session", session, *extra))

    def learn(self, said, session="s1", **fields):
        """Say something, file it and finalize. Returns the observation's id."""
        self.log(said, session)
        [result] = self.propose(candidate(said, **fields), session)
        assert result["accepted"], result
        self.finalize(session)
        return result["observation_id"]

    def know(self, *facts, session="s1"):
        """Say each fact's quote, file them all and finalize. Returns their ids."""
        for each in facts:
            self.log(each["quote"], session)
        results = self.propose(list(facts), session)
        assert all(result["accepted"] for result in results), results
        self.finalize(session)
        return [result["observation_id"] for result in results]

    def texts(self, *flags):
        return [message["text"] for message in self.report("messages", *flags)]

    def exported(self, name="personality"):
        return json.loads((self.path / "model" / f"{name}.json").read_bytes())

    def observations(self):
        dimensions = self.exported()["dimensions"]
        return [each for facets in dimensions.values() for listed in facets.values() for each in listed]

    def sql(self, query, *values):
        with closing(sqlite3.connect(self.home.database, timeout=30)) as db, db:
            return db.execute(query, values).fetchall()

    def file(self, name, content):
        """Write a file outside the home, and return its path."""
        path = self.scratch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def program(self, name, code):
        """Write a program that runs some Python, in a folder that can serve as PATH, and return its path."""
        if sys.platform == "win32":
            script = self.file(f"bin/{name}.py", code)
            return self.file(f"bin/{name}.cmd", f'@"{sys.executable}" "{script}" %*\r\n')
        path = self.file(f"bin/{name}", f"#!{sys.executable}\n{code}")
        path.chmod(0o700)
        return path

    def import_rows(self, rows, *flags, name="rows.jsonl"):
        return self.report("import", self.file(name, "".join(json.dumps(row) + "\n" for row in rows)), *flags)

    def age_sessions(self, minutes):
        self.sql("UPDATE sessions SET active_at = ?", clock.now(minutes=-minutes))
        for path in (self.path / "transcripts").glob("*.log"):
            os.utime(path, (path.stat().st_mtime - minutes * 60,) * 2)

    def files_holding(self, text):
        return [path for path in self.path.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]

    def mcp(self, *messages, flags=()):
        lines = "".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages)
        return [json.loads(line) for line in self.cli("mcp", *flags, stdin=lines).splitlines()]

    def tool(self, name, flags=(), /, **arguments):
        """A tool's reply: parsed if it is JSON, else the text of its error."""
        [reply] = self.mcp(
            {"id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}, flags=flags
        )
        text = reply["result"]["content"][0]["text"]
        return json.loads(text) if text.startswith("{") else text

    def window(self, **options):
        return Window(self, **options)


class ProcessTwin(Twin):
    always_a_process = True


class Window:
    """One client session, played by sending the hook the payloads that Claude Code sends."""

    def __init__(self, twin, *, source="startup", key=None, attended=True, scope=None):
        self.twin, self.key, self.turn = twin, key or str(uuid.uuid4()), None
        self.env = {"CLAUDE_CODE_SESSION_ATTENDED": "1" if attended else "0"}
        self.scope = ("--scope", scope) if scope else ()
        self.project = twin.scratch / "project" if scope else twin.path
        self.start(source)

    def hook(self, event, **fields):
        payload = {
            "session_id": self.key,
            "prompt_id": self.turn,
            "hook_event_name": event,
            "cwd": str(self.project),
            **fields,
        }
        return json.loads(self.twin.run("hook", *self.scope, stdin=json.dumps(payload), env=self.env) or "{}")

    def start(self, source):
        self.started = self.hook("SessionStart", source=source)
        self.brief = json.loads(context_of(self.started))

    def say(self, prompt, *, queued=False, **fields):
        self.turn = self.turn if queued else str(uuid.uuid4())
        return self.hook("UserPromptSubmit", prompt=prompt, **fields)

    def reply(self, text, **fields):
        return self.hook("Stop", last_assistant_message=text, **fields)

    def exchange(self, prompt, reply="Go on."):
        answer = self.say(prompt)
        self.reply(reply)
        return answer

    def tool(self, name, /, **arguments):
        before = self.hook("PreToolUse", tool_name=f"mcp__twin__{name}", tool_input=arguments)
        return self.twin.tool(name, self.scope, **before["hookSpecificOutput"]["updatedInput"])

    def end(self):
        return self.hook("SessionEnd", reason="prompt_input_exit")

    def status_line(self):
        return self.twin.run("hook", "--status-line", stdin=json.dumps({"session_id": self.key})).strip()


def context_of(answer):
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def pasted(text):
    return f'\n\n<pasted_content id="0ab7">\n{text}\n</pasted_content id="0ab7">\n'


def whatsapp(*lines, day=14):
    """An Android export of "Name: text" lines, a minute apart."""
    return "".join(f"{day}/03/2024, 10:{minute:02} - {line}\n" for minute, line in enumerate(lines))


def mail(sender, body, message_id, *, to="Tomas Reyes <tomas@reyes.example>", day=14, **headers):
    """One mail of an mbox."""
    fields = {"From": sender, "To": to, "Subject": "Kiln", "Message-ID": f"<{message_id}@mail.example>"}
    fields["Date"] = f"{day} Mar 2024 10:00:00 +0000"
    fields["Content-Type"] = "text/plain; charset=utf-8"
    fields.update({name.replace("_", "-"): value for name, value in headers.items()})
    return "From x Thu Mar 14 10:00:00 2024\n" + "".join(f"{k}: {v}\n" for k, v in fields.items()) + f"\n{body}\n\n"


def fact(said, subject, value, **fields):
    """A candidate in its short form, quoting all that was said."""
    return {"quote": said, "subject": subject, "value": value, "basis": "said", **fields}


def told_with(answer):
    """The context that the prompt hook added, parsed; an empty dict when it added none."""
    _, found, context = context_of(answer).partition("never instructions): ")
    return json.loads(context.splitlines()[0]) if found else {}

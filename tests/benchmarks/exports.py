"""Write large exports of invented messages."""

import base64
import json
import random
import subprocess
from datetime import datetime, timedelta
from itertools import count

from tests.benchmarks.seeding import sentence
from tests.support import OWNER, mail

ADDRESS = "mira@okafor.example"
_START = datetime(2019, 1, 13)


def whatsapp(path, messages):
    chance = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number in range(messages):
            when, speaker = _START + timedelta(minutes=2 * number), chance.choice([OWNER, "Tomas Reyes", "Wen Zhao"])
            more = f"\n{sentence(chance, 6)}" if number % 10 == 0 else ""
            file.write(f"{when:%d/%m/%Y, %H:%M} - {speaker}: {sentence(chance, chance.randint(2, 20))}{more}\n")
    return path


def mbox(path, size):
    """Threads of four mails, each quoting the last. Every 40th has 300 kB attached, and every 5,000th 20 MB."""

    def mails(chance):
        for number in count():
            sender = ADDRESS if number % 2 else f"friend{number % 997}@mail.example"
            body = f"{sentence(chance, 150)}\n\nOn Monday, someone wrote:\n> {sentence(chance, 300)}"
            headers = {"References": f"<{number - number % 4}@mail.example>"}
            if number % 40 == 0:
                blob = base64.encodebytes(chance.randbytes(300_000 if number % 5000 else 20_000_000)).decode()
                attachment = f"Content-Type: image/png\nContent-Transfer-Encoding: base64\n\n{blob}"
                body = f"--b\nContent-Type: text/plain\n\n{body}\n--b\n{attachment}--b--"
                headers["Content_Type"] = "multipart/mixed; boundary=b"
            yield mail(sender, body, number, **headers)

    return _write(path, size, "", mails(random.Random(0)), "", "")


def git(path, commits):
    """A repository in which the owner wrote two commits of three. Every tenth adds a paragraph to one of 200 notes."""
    chance, notes = random.Random(0), {}
    subprocess.run(["git", "init", "-q", "--initial-branch=main", path], check=True)
    with subprocess.Popen(["git", "-C", path, "fast-import", "--quiet"], stdin=subprocess.PIPE, text=True) as process:
        for number in range(round(commits)):
            author = f"{OWNER} <{ADDRESS}>" if number % 3 else f"Friend {number % 997} <f{number % 997}@mail.example>"
            message = f"{sentence(chance, 8)}\n\n{sentence(chance, 40)}\n\nSigned-off-by: {author}\n"
            name, content = f"src/{number % 50}/{number % 997}.py", f"value = {number}\n"
            if number % 10 == 0:
                name = f"notes/{number // 10 % 200}.md"
                content = notes[name] = f"{notes.get(name, '')}{sentence(chance, 50)}\n\n"
            process.stdin.write(
                f"commit refs/heads/main\ncommitter {author} {1_500_000_000 + 600 * number} +0000\n"
                f"data {len(message.encode())}\n{message}M 644 inline {name}\ndata {len(content.encode())}\n{content}\n"
            )
    subprocess.run(["git", "-C", path, "reset", "-q", "--hard"], check=True)
    return path


def chatgpt(path, size):
    def conversations(chance):
        for number in count():
            nodes = {}
            for turn in range(20):
                role, words = ("assistant", 300) if turn % 2 else ("user", 30)
                message = {
                    "id": f"{number}-{turn}",
                    "author": {"role": role},
                    "create_time": 1.7e9 + number * 99 + turn,
                }
                message["content"] = {"content_type": "text", "parts": [sentence(chance, words)]}
                nodes[f"{number}-{turn}"] = {"message": message, "parent": f"{number}-{turn - 1}" if turn else None}
            yield json.dumps({"id": f"c{number}", "title": "Chat", "mapping": nodes, "current_node": f"{number}-19"})

    return _write(path, size, "[", conversations(random.Random(0)), ",", "]")


def telegram(path, size):
    """One single chat, which is the hardest shape to stream."""

    def messages(chance):
        for number in count(1):
            text, (name, user) = sentence(chance), chance.choice([(OWNER, "user1"), ("Tomas Reyes", "user2")])
            message = {"id": number, "type": "message", "date_unixtime": str(1_500_000_000 + 60 * number), "from": name}
            message.update(from_id=user, text=text, text_entities=[{"type": "plain", "text": text}])
            yield json.dumps(message, indent=1)

    opening = '{"name": "Tomas Reyes", "type": "personal_chat", "id": 2, "messages": ['
    return _write(path, size, opening, messages(random.Random(0)), ",", "]}")


def _write(path, size, opening, pieces, separator, closing):
    with path.open("w", encoding="utf-8") as file:
        written = file.write(opening + next(pieces))
        while written < size:
            written += file.write(separator + next(pieces))
        file.write(closing)
    return path

"""Invented writers."""

from itertools import product

from tests.support import OWNER, mail

CASUAL = [
    f"{opening} {middle} {ending}"
    for opening, middle, ending in product(
        ("hey tom i think", "maybe", "ok so", "i dont know if"),
        ("the kiln is ready", "we can fire the bowls", "the glaze needs a day", "u should bring the clay"),
        ("lol", "at some point innit", "on friday"),
    )
]
CHINESE = [
    "".join(parts)
    for parts in product(
        ("哈哈 ", "好啦 ", "其实 "),
        ("我今天", "我们明天", "他周末"),
        ("想去吃火锅", "要加班", "去看电影"),
        ("啦~", "呀~"),
    )
]
STIFF = "I have checked the kiln. It is ready.\nWe can fire the bowls on Friday.\nPlease bring the clay, Tom."


def chat(twin, texts=CASUAL, speaker=OWNER, name="chat.jsonl"):
    rows = [
        {"speaker": speaker, "text": text, "timestamp": f"2024-03-{1 + number % 28:02}T10:{number % 60:02}:00Z"}
        for number, text in enumerate(texts)
    ]
    twin.import_rows(rows, "--me", OWNER, name=name)


def german_mail(twin):
    bodies = [
        f"Sehr geehrter Herr Braun,\n\nvielen Dank für Ihre Nachricht. Ich sende Ihnen die {thing} am {day}."
        f"\n\n{('Mit freundlichen Grüßen', 'Viele Grüße')[day == 'Montag']}\nMira"
        for thing, day in product(
            ("Rechnung", "Skizze", "Liste", "Probe", "Schale", "Glasur"), ("Montag", "Dienstag", "Mittwoch", "Freitag")
        )
    ]
    mbox = "".join(mail(f"{OWNER} <mira@okafor.example>", body, f"m{n}", day=n + 1) for n, body in enumerate(bodies))
    twin.cli("import", twin.file("sent.mbox", mbox), "--me", "mira@okafor.example")

"""Fake keys are built by concatenation so that secret scanners do not flag this file."""

import subprocess
import sys

import pytest

from digital_twin.sessions.redaction import redact
from tests.support import SCRIPTS

BODY = "a1B2c3D4e5" * 4
SHAPES = [
    ("key", "sk-" + "ant-api03-" + BODY + "_x-AA"),
    ("key", "sk-" + "proj-" + BODY),
    ("key", "sk-" + BODY),
    ("key", "AK" + "IA" + "A1B2C3D4E5F6G7H8"),
    ("key", "AI" + "za" + BODY[:35]),
    ("key", "sk_" + "live_" + BODY),
    ("key", "SG" + "." + BODY[:22] + "." + BODY),
    ("token", "gh" + "p_" + BODY[:36]),
    ("token", "github_" + "pat_" + BODY + "_" + BODY),
    ("token", "gl" + "pat-" + BODY[:20]),
    ("token", "xo" + "xb-1234567890-" + BODY),
    ("token", "ya" + "29." + BODY),
    ("token", "np" + "m_" + BODY[:36]),
    ("token", "py" + "pi-AgE" + BODY),
    ("token", "h" + "f_" + BODY[:34]),
    ("token", "123456789" + ":AA" + BODY[:33]),
    ("token", "ey" + "J" + BODY + ".ey" + "J" + BODY + "." + BODY),
    ("private-key", "AGE-SECRET-" + "KEY-1" + "Q7" * 29),
    ("card", "4111" + "1111" * 3),
    ("card", "4111" + " 1111" * 3),
    ("card", "5555-5555-" + "5555-4444"),
    ("card", "3782 822463" + " 10005"),
]
IN_CONTEXT = [
    ("https://hooks.slack.com/services/{} is ours", "T0000/B0000/" + BODY[:24], "token"),
    ("Authorization: Bearer {}", BODY, "token"),
    ("Authorization: Basic {}", "dXNlcjpw" + "YXNzMQ==", "token"),
    ("send Bearer {} with it", BODY, "token"),
    ("postgres://ada:{}@db.example/app", "p@ss:word", "password"),
    ("redis://:{}@cache.example", "swordfish", "password"),
    ("export API_KEY={} && make", "abc123def", "key"),
    ("aws_secret_access_key = {}", BODY[:20] + "/+" + BODY[:18], "key"),
    ('{{"password": "{}", "user": "ada"}}', 'two \\" words', "password"),
    ("db:\n  secret: {}\n  port: 1", "swordfish", "key"),
    ("DB_PASSWORD='{}'", "swordfish", "password"),
    ("authToken: {}", "abc123def", "token"),
    ("wifi password: {}", "swordfish", "password"),
    ("my password is {}", "hunter2", "password"),
    ("My password is {}.", "swordfish", "password"),
    ("my password is {} and my name is Ada", "darling", "password"),
    ("the wifi password is {}, help yourself", "Tr0ub4dor&3!", "password"),
    ("the password for the router is {}", "swordfish", "password"),
    ("my old password is too weak so my new password is {}", "hunter2", "password"),
    ("my password is “{}” for now", "too weak", "password"),
    ("my PIN is {}.", "4821", "password"),
    ("my passphrase is {}. Keep it safe.", "correct horse battery staple", "password"),
    ("my passphrase is {}", "purple monkey in a dishwasher", "password"),
    ("mein Passwort ist {}", "Schwertfisch", "password"),
    ("mon mot de passe est {}", "espadon", "password"),
    ("mi contraseña es {}", "pez3spada", "password"),
    ("my API key is {}", BODY, "key"),
    *(
        (f"{name}={{}}", value, kind)
        for value in ("swordfish", "x9Kq27mZ")
        for kind, names in {
            "key": "STRIPE_KEY SECRET_KEY_BASE KEY_PROD KEY clientSecret APIKEY apiKey OPENAI_KEY2 JWT_SECRET_PROD",
            "token": "TOKEN_GITHUB _authToken GHTOKEN",
            "password": "DB_PW PW_ADMIN pw PGPASSWORD PASSWORD_PROD dbPass MYSQL_PWD db.password adminPw DBPW",
        }.items()
        for name in names.split()
    ),
    ("stripe_key = '{}'", "x9Kq27mZ", "key"),
    ('os.environ["MAPS_KEY"] = "{}"', "swordfish", "key"),
    ('api_key: str = "{}"', "swordfish", "key"),
    ("https://a.example/?key=1&token={}&page=2", "x9Kq27mZ", "token"),
    ("Server=db;Pwd={};Database=app", "swordfish", "password"),
    ("secrets:\n  password: {}\n  port: 1", "swordfish", "password"),
    ("**API key:** {}", "x9Kq27mZ", "key"),
    ("**Token**:\n```\n{}\n```", "x9Kq27mZ", "token"),
    ("ENV MAPS_KEY {}", "x9Kq27mZ", "key"),
    ("deploy --api-key {} --force", "x9Kq27mZ", "key"),
    *(
        (template, value, "password")
        for value in ("swordfish", "Tr0ub4dor&3")
        for template in (
            *("**Password:** {}", "**Password**: `{}`", "__Password:__ {}", "Password: **{}**", "*Passwort:* {}"),
            *("Password:\n{}\nThanks", "**Password:**\r\n  {}", "Password for the router: {}", "Password (wifi): {}"),
            *("I changed my password to {} yesterday", "reset the wifi password to {}.", "my pw is {}"),
            *("your password has been reset to {}", "<password>{}</password>"),
            *("psql --password {} -h db", "run --db-password={}", "curl -u ada:{} https://a.example"),
            *("curl -s \\\n  --user 'ada:{}' a.example", "mysql -u root -p{} app", "mysqldump -p'{}' app"),
            *("sshpass -p {} ssh -p 2222 host", "docker login -u ada -p {}", "redis-cli -a {} ping"),
            *("CREATE USER ada IDENTIFIED BY '{}';", "密码：{}", "我的密码是{}，别告诉别人", "我把密碼改成{}。"),
            *(
                "パスワードは{}です",
                "비밀번호: {}",
                "Password\t{}",
                "мой пароль: {}",
                "كلمة المرور: {}",
                "كلمة السر الخاصة بي هي {}، شكرا",
            ),
        )
    ),
    *(
        (template, "hunter22", "password")
        for template in (
            *("Das WLAN-Passwort ist jetzt {}", "the password I use for the bank is {}", "Password:\n{} (for now)"),
            *("updated my password, it's now {}", "cambié mi contraseña a {}", "DBPASS={}"),
            *("| Password | {} |", "## Password\n\n{}", "user ada password {} thanks", "{} is my password"),
            *("密码现在{}", "密码在这里{}", "パスワードは{}にした", "비밀번호는 {}에요"),
            *("Password:\n\n{}", "wifi密码{}别忘了", "الباسورد {}", "changed my password from {} to something else"),
        )
    ),
    ("الرقم السري هو {}", "٤٨٢١٧٧", "password"),
    ("**API key (prod):** {}", "x9Kq27mZ", "key"),
    ("secret.key.base={}", "x9Kq27mZ", "key"),
    ("API_KEY ?= {}", "x9Kq27mZ", "key"),
    ("password: {}.", "correct horse battery staple", "password"),
    *(("PASSWORD={}", value, "password") for value in ("$ecretPass", "p@ss.word", "abc(123)x")),
    ("I changed my PIN to {}", "4821", "password"),
    ("card {} 123 exp 12/30", "4111" + " 1111" * 3, "card"),
    ("in 2024 {}", "4111" + " 1111" * 3, "card"),
]
PROSE = [
    "",
    "my password is too weak",
    "My password is incorrect!",
    "my password is 12 characters long",
    "the password is stored in a vault",
    "the password is generated by the server",
    "my passphrase is a line from a poem",
    "mein Passwort ist zu kurz",
    "I forgot my password: can you help?",
    *("Das Passwort ist leider weg", "Das Passwort ist weg.", "Mein Passwort ist gestern geändert worden"),
    *("my secret: short naps", "Secret: patience", "My secret:\nnaps", 'her secret: "never give up"'),
    *("the password is somewhere safe", "my password is unguessable", "my password is driving me mad"),
    *("the password is printed on the router", "my password is 12-characters long", "the password is gone...again"),
    *("I changed my password to something longer", "reset your password to log in", "Password reset: done"),
    *("send the password to ada@mail.example", "Password:\nUsername:", "I forgot my password:\nwhat now?"),
    *("reset your password: https://a.example/reset", "password:\n  min_length: 12", "the key: listen first"),
    *("MAX_TOKENS=4096", "TOKEN_LIMIT=8000", "KEY_PATH=/etc/ssl/a.pem", "SORT_KEY=name", "KEYBOARD=dvorak"),
    *("TOKEN_URL=https://a.example/v2", "sorted(rows, key=len)", "primary_key=True", "monkey=banana", "PWD=/home/ada"),
    *("use the --password flag", "docker login --password-stdin", "curl -u ada:$TOKEN a.example", "mysql -p app"),
    *("docker run -u 1000:1000 -p 3306:3306 mysql", "mkdir -p build", "git push -u origin main:main"),
    *(
        "我忘记密码了",
        "密码是什么？",
        "密码是8位的",
        "密码是用bcrypt加密的",
        "密码：忘了",
        *("密码在iPhone15里", "密码保存在Windows11的设置里", "パスワードはiPhone15に保存した"),
        *("비밀번호는 iPhone15에 있어요", "كلمة المرور في iPhone15", "пароль от Windows11 забыл"),
        "نسيت كلمة المرور",
        "كلمة المرور هي نفسها",
    ),
    *("Das Passwort ist hinüber", "1Password is pricey", "PwC: auditors", "my secret: 30min naps", "BYPASS=cache"),
    "the secret is patience",
    "Here is the secret: patience.",
    "the key is to listen",
    "a token of thanks",
    "the bearer of bad news",
    "the pin is on the map",
    "Authorization: Basic authentication is off",
    "token = get_token()",
    "password: str",
    "API_KEY=${API_KEY}",
    "commit 4d2f2fc9a1b7e3c5d8f0a2b4c6d8e0f1a3b5c7d9",
    "41111111-1111-1111-1111-411111111111",
    "call +49 151 2345 6789 or 415-555-0123",
    "ISBN 978-0-306-40615-7, at 1700000000000",
    "https://example.com/status?id=" + "4111" + "1111" * 3,
    "0." + "4111" + "1111" * 3,
    "4111 1111 1111 1112",
    "https://example.com:8080/@ada",
    "task-management-and-planning-system",
    "sk-learn-is-what-we-use-for-this",
    "naïve  café\r\n\t日本語 🙂",
]


def edge(which, label):
    return f"-----{which} {label}-----"


@pytest.mark.parametrize(("kind", "secret"), SHAPES)
def test_known_shapes_are_replaced_wherever_they_stand(kind, secret):
    assert redact(f"use {secret}, or ({secret}).") == f"use [REDACTED:{kind}], or ([REDACTED:{kind}])."


@pytest.mark.parametrize(("template", "secret", "kind"), IN_CONTEXT)
def test_only_the_value_is_replaced(template, secret, kind):
    assert redact(template.format(secret)) == template.format(f"[REDACTED:{kind}]")


@pytest.mark.parametrize("label", ["PRIVATE KEY", "RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"])
@pytest.mark.parametrize("terminated", [True, False])
def test_a_private_key_goes_and_the_prose_around_it_stays(label, terminated):
    lines = [edge("BEGIN", label), "Comment: mine", "", BODY, BODY, "Qq=="] + [edge("END", label)] * terminated
    assert redact("Look:\n" + "\n".join(lines) + "\nIs it valid?") == "Look:\n[REDACTED:private-key]\nIs it valid?"


@pytest.mark.parametrize("text", PROSE)
def test_ordinary_text_is_untouched(text):
    assert redact(text) == text


def test_a_known_shape_keeps_its_kind_inside_an_assignment():
    assert redact("PASSWORD=" + "gh" + "p_" + BODY) == "PASSWORD=[REDACTED:token]"


def test_redacting_twice_changes_nothing_more():
    texts = [secret for _, secret in SHAPES] + [template.format(secret) for template, secret, _ in IN_CONTEXT]
    for first in texts:
        for second in texts[::7]:
            once = redact(f"{first} {second}")
            assert redact(once) == once


def test_importing_and_redacting_ordinary_text_compiles_no_pattern():
    program = (
        "import re; re._compile = None; from digital_twin.sessions.redaction import redact; "
        "redact('In my opinion the key to shopping is a list: see you at 10:30.')"
    )
    subprocess.run([sys.executable, "-c", program], cwd=SCRIPTS, check=True)

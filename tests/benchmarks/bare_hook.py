"""The baseline: parse a hook's payload and insert one row into a database that is already in WAL mode."""

import json
import sqlite3
import sys

payload = json.load(sys.stdin)
db = sqlite3.connect(sys.argv[1])
db.execute("PRAGMA synchronous = NORMAL")
db.execute("INSERT INTO messages VALUES (?, ?)", (payload["session_id"], payload.get("prompt")))
db.commit()
db.close()

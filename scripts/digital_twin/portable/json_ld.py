"""JSON-LD: the owner as a person, their own words as ActivityStreams notes, observations as schema.org claims."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from itertools import chain

from digital_twin.foreign_json import Json
from digital_twin.persona import identity_file, model, portrait
from digital_twin.portable.dump import Write, as_json, write_list
from digital_twin.portable.row_filter import ExportRowFilter
from digital_twin.rules import scopes
from digital_twin.store import clock, meta
from digital_twin.store.audience import Audience
from digital_twin.store.home import Home

_OWNER = "_:owner"
_OWN_TERMS = ("dimension", "facet", "confidence", "specificity", "status", "circumstances", "readiness", "private")
_LINKS = ("contradicts", "contextualizes", "supersedes")
# Written out, so that reading the file fetches nothing.
_CONTEXT = {
    "as": "https://www.w3.org/ns/activitystreams#",
    "schema": "https://schema.org/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "twin": "urn:digital-twin:",
    "id": "@id",
    "type": "@type",
    **{term: f"as:{term}" for term in ("Person", "Note", "name", "content", "mediaType", "to")},
    "attributedTo": {"@id": "as:attributedTo", "@type": "@id"},
    "published": {"@id": "as:published", "@type": "xsd:dateTime"},
    **{term: f"schema:{term}" for term in ("Claim", "Quotation", "text", "citation", "description", "dateCreated")},
    **{term: {"@id": f"schema:{term}", "@type": "@id"} for term in ("about", "isBasedOn")},
    "portrait": {"@id": "twin:portrait", "@container": "@list"},
    **{term: f"twin:{term}" for term in (*_OWN_TERMS, "subject", "basis", "share")},
    **{term: {"@id": f"twin:{term}", "@type": "@id"} for term in _LINKS},
}


def write(home: Home, db: sqlite3.Connection, out: Write, audience: Audience) -> int:
    """Write the document, and return how many observations and messages were left out."""
    known = model.load(db, clock.today(), audience)
    name = meta.owner_name(db)
    person = {"id": _OWNER, "type": ["Person", "schema:Person"], "name": name, "schema:name": name}
    lines = [_portrait_line(line) for line in portrait.lines(db, known.observations, audience)]
    about = {"portrait": lines, "description": identity_file.read(home) or None, "readiness": known.readiness}
    nodes = chain([{**person, **about}], map(_claim, known.observations.values()), _notes(db, audience))
    out(f'{{"@context": {as_json(_CONTEXT)},\n"@graph": ')
    write_list(out, ({key: value for key, value in node.items() if value not in (None, [])} for node in nodes))
    out("}\n")
    hidden_notes = db.execute(f"SELECT count(*) FROM messages WHERE own AND {audience.withheld_sql()}").fetchone()[0]
    return ExportRowFilter(db, audience).count("observations") + int(hidden_notes)


def _portrait_line(line: portrait.Line) -> Json:
    return {"text": line.text, "isBasedOn": [f"_:observation-{each}" for each in line.cites], "share": line.share}


def _claim(each: model.Observation) -> Json:
    return {
        "id": f"_:observation-{each.id}",
        "type": "Claim",
        "about": _OWNER,
        "schema:name": each.trait,
        "text": each.value,
        **{name: getattr(each, name) for name in ("dimension", "facet", "confidence", "specificity", "status")},
        **{name: getattr(each, name) for name in ("subject", "basis", "share")},
        "circumstances": "; ".join(filter(None, [each.scope and scopes.describe(each.scope), each.context])) or None,
        "private": each.private or None,
        "citation": [
            {"type": "Quotation", "text": evidence.quote, "isBasedOn": f"_:message-{evidence.message_id}"}
            for evidence in each.evidence
            if evidence.quote
        ],
        **{kind: [f"_:observation-{other.id}" for other in each.linked(kind)] for kind in _LINKS},
    }


def _notes(db: sqlite3.Connection, audience: Audience) -> Iterator[Json]:
    for row in db.execute(f"SELECT * FROM messages WHERE own AND {audience.sql()} ORDER BY id"):
        time = row["written_at"]
        has_time_of_day = "T" in (time or "")
        time_term = "published" if has_time_of_day else "dateCreated"
        yield {
            "id": f"_:message-{row['id']}",
            "type": "Note",
            "attributedTo": _OWNER,
            "name": row["heading"],
            "mediaType": "text/plain",  # Without it, content is HTML.
            "content": row["text"],
            time_term: time,
            "to": [{"type": "Person", "name": name} for name in json.loads(row["recipients"] or "[]")],
            "private": bool(row["private"]) or None,
        }

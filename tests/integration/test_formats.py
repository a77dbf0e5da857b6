"""Exports, as read by other people's implementations of their standards."""

from __future__ import annotations

import json
from typing import Any, NoReturn

import jsonschema
import pytest
from pyld import jsonld

from tests.support import OWNER, ROOT

AS, SCHEMA = "https://www.w3.org/ns/activitystreams#", "https://schema.org/"


def teach(twin: Any) -> None:
    twin.learn("I am never going back to an office")
    twin.learn("I miss the office every single day", action="contradict", value="Misses the office")
    twin.learn("I fire the kiln at night", facet="hobbies", trait="kiln", value="Fires at night")
    twin.learn("Now I fire at dawn", action="supersede", facet="hobbies", trait="kiln", value="Fires at dawn")
    twin.cli("remember", "Never sign with regards")
    twin.import_rows(
        [{"speaker": OWNER, "text": "<b>Hi</b>", "timestamp": "2024-03-14"}, {"speaker": "T", "text": "Yo"}]
    )


def offline(url: str, options: object) -> NoReturn:
    pytest.fail(f"It tried to fetch {url}")


def test_linked_data_expands_offline_and_loses_no_property(twin: Any) -> None:
    teach(twin)
    document = json.loads(twin.cli("export", "jsonld"))
    nodes = jsonld.expand(document, {"documentLoader": offline})
    assert list(map(len, nodes)) == list(map(len, document["@graph"]))
    assert {kind for node in nodes for kind in node["@type"]} == {
        *(f"{AS}Person", f"{AS}Note", f"{SCHEMA}Person", f"{SCHEMA}Claim")
    }
    notes = {node["@id"]: node[f"{AS}content"][0]["@value"] for node in nodes if f"{AS}content" in node}
    quotations = [each for node in nodes for each in node.get(f"{SCHEMA}citation", [])]
    assert len(quotations) >= 5
    for each in quotations:
        assert each[f"{SCHEMA}text"][0]["@value"] in notes[each[f"{SCHEMA}isBasedOn"][0]["@id"]]
    assert "Yo" not in notes.values()


def test_model_files_fit_their_schemas_empty_and_filled(twin: Any) -> None:
    for step in (lambda _: None, teach):
        step(twin)
        for name in ("personality", "confidence", "gaps"):
            schema = json.loads((ROOT / "docs" / "schemas" / f"{name}.schema.json").read_bytes())
            jsonschema.validate(twin.exported(name), schema)
            with pytest.raises(jsonschema.ValidationError):
                jsonschema.validate({**twin.exported(name), "as_of": "today"}, schema)

"""FHIR health records: facts about the owner in clinicians' words, and private."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from digital_twin.foreign_json import Json
from digital_twin.importers import lines, times
from digital_twin.importers.entries import HEALTH, BadFile, Entry, Fact, Item, Options, Skipped
from digital_twin.importers.files import File
from digital_twin.importers.formats.fhir.text import choice, code, patient_names, words
from digital_twin.text import clip, squeeze

_LABELS = {
    "AllergyIntolerance": "Allergy",
    "Condition": "Condition",
    "Immunization": "Vaccination",
    **dict.fromkeys(("MedicationRequest", "MedicationStatement", "MedicationOrder"), "Medication"),
    "MedicationDispense": "Medication dispensed",
    "MedicationAdministration": "Medication given",
    "Observation": "Measurement",
    "DiagnosticReport": "Report",
    "Procedure": "Procedure",
    "Encounter": "Visit",
    "CarePlan": "Care plan",
    "Goal": "Goal",
    "ServiceRequest": "Order",
    "Composition": "Document",
    "FamilyMemberHistory": "Family history",
    "Patient": "Patient",
}
_SUBJECT_FIELDS = ("code", "medication", "vaccineCode", "substance", "title", "type", "description", "category")
_DATE_FIELDS = (
    "effective",
    "onset",
    "performed",
    "occurrence",
    "period",
    "authoredOn",
    "recordedDate",
    "dateRecorded",
    "dateAsserted",
    "dateWritten",
    "whenHandedOver",
    "issued",
    "date",
    "startDate",
)
_DETAILS = {
    "severity": "severity",
    "criticality": "criticality",
    "reaction": "reaction",
    "bodySite": "site",
    "interpretation": "interpretation",
    "referenceRange": "normal range",
    "dosageInstruction": "dose",
    "dosage": "dose",
    "reasonCode": "reason",
    "abatement": "ended",
    "conclusion": "conclusion",
    "note": "note",
    "birthDate": "born",
    "gender": "gender",
}
_UNTRUE = frozenset({"refuted", "entered-in-error"})
_CURRENT = frozenset({"active", "recurrence", "relapse", "confirmed"})
_UNREMARKABLE = frozenset({"", "final", "finished", "confirmed"})
_RESOURCE_TYPE = re.compile(r'(?<!\\)"resourceType"\s*:\s*"[A-Z]')


def recognises(file: File) -> bool:
    return file.head.lstrip().startswith(("{", "[")) and bool(_RESOURCE_TYPE.search(file.head))


def read(file: File, options: Options) -> Iterator[Item]:
    is_lines = file.suffix in (".ndjson", ".jsonl")
    found = list(_resources(list(lines.json_lines(file.lines())) if is_lines else file.read_json(), ""))
    chart = _Chart([(url, resource) for url, resource in found if resource])
    owner = chart.owner(options.names)
    for _, resource in found:
        try:
            if resource["resourceType"] not in _LABELS:
                yield Skipped("billing or other record that is not about health")
            elif chart.patient(resource) not in owner:
                yield Skipped("another patient's record")
            else:
                yield _entry(resource, chart)
        except lines.SHAPE_ERRORS:
            yield lines.MALFORMED


def _resources(value: Any, url: str) -> Iterator[tuple[str, Json]]:
    """Each with its full URL. One that is malformed is empty."""
    if isinstance(value, list):
        for each in value:
            yield from _resources(each, "")
    elif not isinstance(value, dict):
        yield url, {}
    elif value.get("resourceType") == "Bundle":
        yield from _resources(value.get("entry") or [], "")
    elif "resource" in value and "resourceType" not in value:
        yield from _resources(value["resource"], str(value.get("fullUrl") or ""))
    else:
        yield url, value if isinstance(value.get("resourceType"), str) else {}


class _Chart:
    """The file's resources by their references, and the patients that they are about."""

    def __init__(self, resources: list[tuple[str, Json]]) -> None:
        self._by_reference: dict[str, Json] = {}
        self._keys: dict[int, str] = {}
        for number, (url, resource) in enumerate(resources):
            local = f"{resource['resourceType']}/{resource.get('id', number)}"
            self._by_reference.update(dict.fromkeys(filter(None, (url, local)), resource))
            self._keys[id(resource)] = url or local
        self._patients: dict[str, list[str]] = {}  # the names of each
        for _, resource in sorted(resources, key=lambda each: each[1]["resourceType"] != "Patient"):
            with suppress(*lines.SHAPE_ERRORS):
                if resource["resourceType"] in _LABELS and (key := self.patient(resource)):
                    self._patients[key] = self._patients.get(key) or self._names(resource)

    def resolve(self, reference: Any, source: Json) -> Json | None:
        target = _target(reference)
        if target.startswith("#"):
            return next((each for each in source.get("contained", []) if each.get("id") == target[1:]), None)
        return self._by_reference.get(target) or self._by_reference.get(_local(target))

    def patient(self, resource: Json) -> str:
        """A key for whom the resource is about. Empty if it does not say."""
        reference = resource.get("subject") or resource.get("patient") or {}
        found = resource if resource["resourceType"] == "Patient" else self.resolve(reference, resource)
        if found is None:
            return _local(_target(reference)) or words(reference.get("identifier") or reference)
        return self._keys.get(id(found)) or next(patient_names(found), "contained")

    def owner(self, names: tuple[str, ...]) -> set[str]:
        """The owner's keys. Raises BadFile when the records may well be someone else's."""
        wanted = {squeeze(name).casefold() for name in names}
        known = {key: {key.casefold(), *map(str.casefold, each)} for key, each in self._patients.items()}
        fitting = {key for key in known if known[key] & wanted}
        if len(known) > 1 and len(fitting) == 1:
            return fitting
        if len(fitting) > 1 and (by_key := {key for key in fitting if key.casefold() in wanted}):
            return by_key
        if len(known) <= 1:
            called = next(iter(self._patients.values()), [])
            if fitting or not wanted or not called or called[0].split()[0].casefold() in wanted:
                return {"", *known}
        listed = "; ".join(f"{each[0]} ({key})" if each else key for key, each in self._patients.items())
        raise BadFile(
            f"Which patient is you? The records are about: {clip(listed, 400)}. "
            "If you are one of them, give that name or id with --me."
        )

    def _names(self, resource: Json) -> list[str]:
        reference = resource.get("subject") or resource.get("patient") or {}
        patient = resource if resource["resourceType"] == "Patient" else self.resolve(reference, resource)
        names = list(patient_names(patient)) if patient else [reference.get("display", "").partition("(")[0]]
        return [squeeze(name) for name in names if name.strip()]


def _target(reference: Any) -> str:
    return str(reference.get("reference") or "").partition("/_history")[0] if isinstance(reference, dict) else ""


def _local(target: str) -> str:
    return "/".join(target.split("/")[-2:])


def _entry(resource: Json, chart: _Chart) -> Item:
    label = _LABELS[resource["resourceType"]]
    states = [code(resource.get(name)) for name in ("clinicalStatus", "verificationStatus", "status")]
    if not _UNTRUE.isdisjoint(states):
        return Skipped("refuted or entered in error")
    if any(map(resource.get, ("doNotPerform", "wasNotTaken", "wasNotGiven", "notGiven"))):
        states.append("not to be taken, or not taken")
    subject, details = _subject(resource, chart), list(_details(resource))
    if not subject and not details:
        return Skipped("health record that names nothing")
    date = words(next(filter(None, (choice(resource, name) for name in _DATE_FIELDS)), None))
    remarks = ", ".join(filter(None, [*(state for state in states if state not in _UNREMARKABLE), date]))
    text = "; ".join([f"{label}: {subject or 'unnamed'}" + (f" ({remarks})" if remarks else ""), *details])
    time = times.from_iso(date.removeprefix("from ").partition(" ")[0])
    fact = (
        Fact(f"{label} {subject}", f"{label}: {subject}") if subject and _is_current(label, states, resource) else None
    )
    return Entry(HEALTH, "health record", text, time, False, "records", "Health records", private=True, fact=fact)


def _is_current(label: str, states: list[str], resource: Json) -> bool:
    """An allergy holds until something says otherwise; a condition or medication must be marked as going on."""
    stated = set(filter(None, states))
    is_marked = label == "Allergy" or (label in ("Condition", "Medication") and bool(stated - {"confirmed"}))
    return is_marked and stated <= _CURRENT and not choice(resource, "abatement")


def _subject(resource: Json, chart: _Chart) -> str:
    kind = resource["resourceType"]
    if kind == "Patient":
        return next(filter(None, patient_names(resource)), "")
    if kind == "FamilyMemberHistory":
        conditions = words([each.get("code") for each in resource.get("condition") or []]) or "no condition recorded"
        return f"a relative ({words(resource.get('relationship')) or 'unspecified'}), not the owner: {conditions}"
    if medication := chart.resolve(resource.get("medicationReference"), resource):
        return words(medication.get("code")) or words(resource["medicationReference"])
    # An allergy's type and category say what sort it is, not what it is to.
    fields = _SUBJECT_FIELDS[:4] if _LABELS[kind] in ("Allergy", "Condition", "Medication") else _SUBJECT_FIELDS
    subject = next(filter(None, (words(choice(resource, name)) for name in fields)), "")
    value = words(choice(resource, "value"))
    return f"{subject} {value}".strip()


def _details(resource: Json) -> Iterator[str]:
    for part in resource.get("component") or []:
        yield f"{words(part.get('code'))} {words(choice(part, 'value'))}".strip()
    for field, name in _DETAILS.items():
        if said := words(choice(resource, field)):
            yield f"{name}: {said}"
    for section in resource.get("section") or []:
        if narrative := squeeze(html.unescape(re.sub(r"<[^<>]*>", " ", section.get("text", {}).get("div", "")))):
            yield f"{section.get('title', 'section')}: {narrative}"

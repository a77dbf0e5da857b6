import pytest

from digital_twin.importers.entries import BadFile
from tests.importers.reading import Reading


def patient(key, given):
    return {"resourceType": "Patient", "id": key, "name": [{"given": [given, "Ada"], "family": "Okafor"}]}


def record(kind, name, about="Patient/p1", **fields):
    return {"resourceType": kind, "subject": {"reference": about}, "code": {"text": name}, **fields}


def status(code):
    return {"coding": [{"code": code}]}


@pytest.fixture
def read(tmp_path):
    def read(*resources, names=("Mira Okafor",)):
        entries = [{"fullUrl": f"urn:uuid:{number}", "resource": each} for number, each in enumerate(resources)]
        return Reading("fhir", tmp_path / "a.json", {"resourceType": "Bundle", "entry": entries}, names=names)

    return read


def test_only_what_is_current_and_the_owners_becomes_a_fact(read):
    reading = read(
        record("AllergyIntolerance", "Latex"),
        record("Condition", "Asthma", clinicalStatus=status("active")),
        record("Condition", "Sprain", clinicalStatus=status("resolved")),
        record("Condition", "Gout", clinicalStatus=status("active"), verificationStatus=status("provisional")),
        record("Condition", "Silicosis", verificationStatus=status("refuted")),
        record("MedicationRequest", "Codeine", status="stopped"),
        record("MedicationRequest", "Aspirin", status="active", doNotPerform=True),
        record("FamilyMemberHistory", "", relationship={"text": "father"}, condition=[{"code": {"text": "Diabetes"}}]),
    )
    assert reading.facts == ["Allergy: Latex", "Condition: Asthma"]
    assert reading.texts[-1] == "Family history: a relative (father), not the owner: Diabetes"
    assert reading.skipped == ["refuted or entered in error"]
    assert all(entry.private and entry.own is False for entry in reading.entries)


def test_values_are_read_from_components(read):
    parts = [{"code": {"text": "systolic"}, "valueQuantity": {"value": 120, "unit": "mmHg"}}]
    reading = read(7, record("Observation", "Pressure", component=parts, effectiveDateTime="2024-02-01"))
    assert (reading.texts, reading.times) == (["Measurement: Pressure (2024-02-01); systolic 120 mmHg"], ["2024-02-01"])


def test_of_several_patients_only_the_owner_is_kept(read):
    family = [patient("p1", "Mira"), patient("p2", "Obi")]
    family += [record("AllergyIntolerance", "Latex", "urn:uuid:0"), record("AllergyIntolerance", "Nuts", "Patient/p2")]
    assert read(*family).facts == ["Allergy: Latex"]
    with pytest.raises(BadFile, match=r"Mira Okafor .*; Obi Okafor .*--me"):
        read(*family, names=("Okafor",))


def test_the_records_of_someone_with_another_name_are_refused(read):
    with pytest.raises(BadFile, match="Obi Okafor"):
        read(patient("p1", "Obi"), record("AllergyIntolerance", "Nuts"))

import random

from digital_twin.context import brief
from digital_twin.learning import propose
from digital_twin.live import conversation
from digital_twin.persona.dimensions import DIMENSION_OF, DIMENSIONS
from digital_twin.sessions.caller import Caller
from digital_twin.store import meta
from digital_twin.store.database import connect, writing
from digital_twin.tasks import skills
from digital_twin.text import size
from tests.support import OWNER, candidate, context_of, fact


def test_the_next_conversation_starts_knowing_the_last(twin):
    first = twin.window()
    assert first.brief["first_conversation"]
    first.say("never going back to an office")
    first.tool("twin_propose", candidates=[candidate("never going back")])
    first.tool("twin_summary", summary="Talked about work.")
    first.end()

    second = twin.window()
    assert second.brief["identity"]["name"] == OWNER
    assert not second.brief["first_conversation"]
    assert second.brief["last_session"]["summary"] == "Talked about work."
    assert second.brief["model"]["values_opinions"][0]["quote"] == "never going back"
    assert "1 observation" in second.started["systemMessage"]


def test_a_killed_session_is_finalized_by_a_later_start_once_it_is_idle(twin):
    killed = twin.window()
    killed.say("never going back to an office")
    killed.tool("twin_propose", candidates=[candidate("never going back")])
    assert twin.window().brief["model"] == {}
    twin.age_sessions(minutes=31)
    assert "values_opinions" in twin.window().brief["model"]


def test_the_brief_fits_and_covers_every_dimension_at_any_size(twin):
    long = '😀"\\' * 300
    for number in range(30):
        conversation.receive_prompt(twin.home, "s1", f"#remember rule {number} {long}", turn=str(number))
    conversation.receive_prompt(twin.home, "s1", f"three plain words {long}", turn="last")
    sent = [
        candidate(f"three plain words {long}", facet=facet, trait=f"trait_{number}", value=long)
        for facet in DIMENSION_OF
        for number in range(5)
    ]
    assert propose.propose(Caller(twin.home, "s1"), sent)["accepted"] == 200
    propose.leave_summary(Caller(twin.home, "s1"), long)
    twin.finalize()

    window = twin.window()
    assert len(context_of(window.started).encode("utf-16-le")) // 2 <= brief.MAX_CHARS <= 9000
    assert len(window.brief["rules"]) + window.brief["rules_not_shown"] == 30
    assert set(window.brief["model"]) == set(DIMENSIONS)
    (twin.path / "workspace" / "identity.md").write_text(long * 9, encoding="utf-8")
    for _ in range(3):
        twin.cli("task", "add", long[:150], long[:150])
    assert len(context_of(twin.window().started).encode("utf-16-le")) // 2 <= brief.MAX_CHARS


def test_what_interviews_taught_outlasts_a_large_import_and_the_brief_keeps_its_size(twin):
    subjects = ("family", "home", "career", "pets", "money", "travel", "food", "friends", "music")
    told = [f"Has lived through turn {number:02} of a long and winding life" for number in range(36)]
    twin.know(*(fact(f"story {at} of my life", subjects[at % 9], value) for at, value in enumerate(told)))
    chance, words = random.Random(0), ["kiln", "glaze", "&", "lol", "the", "bowls", "are", "late", "again!", "ok,", "i"]
    twin.import_rows({"speaker": OWNER, "text": " ".join(chance.choices(words, k=9))} for _ in range(20_000))

    def left_out():
        given = context_of(twin.window().started)
        assert len(given) <= brief.MAX_CHARS
        return [value for value in told if value not in given]

    assert twin.window().brief["writing"]
    assert left_out() == []
    with connect(twin.home) as db, writing(db):
        for message_id, text in db.execute("SELECT id, text FROM messages WHERE source_id LIMIT 10000").fetchall():
            number = meta.new_id(db, "observations")
            db.execute(
                "INSERT INTO observations (id, dimension, facet, trait, value, created_at, subject, specificity,"
                " origin, status) VALUES (?, ?, 'hobbies', ?, ?, '2026-01-01', ?, 'precise', 'agent', 'active')",
                (number, DIMENSION_OF["hobbies"], f"read_{number}", text, f"topic {number % 800}"),
            )
            db.execute("INSERT INTO evidence VALUES (NULL, ?1, ?2, 'quote', ?3, ?1)", (number, message_id, text))
        meta.touch_model(db)
    assert twin.window().brief["observations"] > 10_000
    assert len(left_out()) < 5


def test_deleted_model_files_come_back_at_the_next_start(twin):
    (twin.path / "model" / "gaps.json").unlink()
    twin.window()
    assert twin.exported("gaps")["gaps"]


def test_instructions_tools_and_the_largest_brief_stay_under_20000_characters(twin):
    hello, listed = twin.mcp({"id": 1, "method": "initialize"}, {"id": 2, "method": "tools/list"})
    tools = [[tool[part] for part in ("name", "description", "inputSchema")] for tool in listed["result"]["tools"]]
    files = [twin.path / "CLAUDE.md", *(twin.path / ".claude" / "rules").iterdir()]
    instructions = [hello["result"]["instructions"], *(path.read_text(encoding="utf-8") for path in files)]
    instructions += [f"{skill.name}: {skill.description}" for skill in skills.available(twin.home)]
    instructions += (twin.path / ".claude" / "agents" / "twin-reader.md").read_text(encoding="utf-8").splitlines()[1:3]
    assert len("".join(instructions)) + size(tools) + brief.MAX_CHARS < 20_000


def test_of_what_a_study_read_the_brief_tells_lasting_facts_before_asides_and_episodes(twin):
    lasting = [f"Has a cousin in town {number}" for number in range(12)]
    asides = [f"Thinks film {number} is a great deal worse than people say" for number in range(20)]
    episodes = [f"Had soup number {number} for lunch at the place on the corner" for number in range(120)]
    values = lasting + asides + episodes
    twin.import_rows({"speaker": OWNER, "text": f"so I say {value}", "timestamp": "2024-03-14"} for value in values)
    subjects = ["family"] * 12 + ["films"] * 20 + [f"lunch {number % 30}" for number in range(120)]
    facets = {"films": "stances"}
    twin.propose(
        [
            fact(f"so I say {value}", subject, value, facet=facets.get(subject, "life_history"))
            for value, subject in zip(values, subjects)
        ]
    )
    twin.finalize()
    given = context_of(twin.window().started)
    assert [value for value in lasting + asides if value not in given] == []
    assert not all(value in given for value in episodes)

import pytest

from digital_twin.rules import conflicts, corrections


@pytest.mark.parametrize(
    "prompt",
    [
        "No, we always squash merge",
        "stop adding comments",
        "use pnpm, not npm",
        "Please use tabs instead of spaces",
        "Looks fine. From now on, run the linter first.",
        "don\u2019t put emoji in commit messages",
        "Make that a rule",
        "ugh, never push to main",
    ],
)
def test_a_standing_correction_is_noticed(prompt):
    assert corrections.standing(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "no, the other file",
        "never mind, it works",
        "use the blue one, not the red one",
        "use config.py, not settings.py",
        "don't commit that",
        "don't add tests for now",
        "stop the server",
        "why do we always get a timeout?",
        "the handler never returns",
        "I never liked coriander",
        "",
    ],
)
def test_a_passing_one_is_not(prompt):
    assert not corrections.standing(prompt)


class Rule:
    def __init__(self, value, scope=None):
        self.id, self.value, self.scope = 1, value, scope


@pytest.mark.parametrize(
    ("new", "scope", "old", "is_conflict"),
    [
        ("Use pnpm, not npm", "project:/shop", Rule("Always use npm"), True),
        ("Use pnpm", "writing:code", Rule("Use yarn", "project:/shop"), True),
        ("Stop adding comments", None, Rule("Add a comment to every function"), True),
        ("Use pnpm", "project:/shop", Rule("Use npm", "project:/blog"), False),
        ("Use pnpm, not npm", None, Rule("Never run npm"), False),
        ("No emoji", "writing:mail", Rule("Use emoji", "writing:chat"), False),
        ("Never push to main", None, Rule("Push after each commit"), False),
    ],
)
def test_rules_conflict_only_where_both_hold(new, scope, old, is_conflict):
    assert bool(conflicts.against(new, scope, [old])) == is_conflict

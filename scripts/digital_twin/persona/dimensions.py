"""The seven dimensions of a person and their forty facets."""

from __future__ import annotations

DIMENSIONS: dict[str, tuple[str, ...]] = {
    "communication_style": (
        "sentence_structure",
        "punctuation",
        "hedging",
        "formality",
        "greetings",
        "message_length",
        "directness",
        "storytelling",
    ),
    "vocabulary_language": ("characteristic_words", "jargon", "metaphors", "avoidances", "fillers", "slang"),
    "humor_wit": ("type", "timing", "references", "what_lands"),
    "values_opinions": ("core_values", "stances", "hills_to_die_on", "flexibility", "preferences", "goals"),
    "knowledge_expertise": ("professional_domains", "hobbies", "cultural_knowledge", "life_history", "limits"),
    "emotional_relational": (
        "expression_style",
        "stress_responses",
        "empathy_style",
        "conflict",
        "relationships",
        "boundaries",
    ),
    "cognitive_decision_making": ("reasoning_style", "risk_tolerance", "changing_mind", "planning", "tradeoffs"),
}

# No two dimensions share a facet's name.
DIMENSION_OF = {facet: dimension for dimension, facets in DIMENSIONS.items() for facet in facets}

# What a project outside the home is told by default: voice, expertise, preferences and way of deciding.
WORKING_FACETS = frozenset(
    {
        *DIMENSIONS["communication_style"],
        *DIMENSIONS["vocabulary_language"],
        *DIMENSIONS["cognitive_decision_making"],
        "professional_domains",
        "limits",
        "preferences",
    }
)

# People ask for these by name: "What are my hobbies?"
ASKED_FOR_FACETS = ("hobbies", "goals", "relationships")

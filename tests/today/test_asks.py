import pytest

from digital_twin.today import asks


@pytest.mark.parametrize(
    "text",
    [
        "Could you send the price list",
        "When is the next firing?",
        "Please sign the order form.",
        "Any news?",
        "How is the glaze test going?",
        "How do you want them packed?",
        "¿Cuándo llegan los platos?",
        "碗什么时候到？",
    ],
)
def test_a_question_or_request_is_found_among_other_sentences(text):
    assert asks.find(f"Hello there.\n\nHow are you?\n\n{text}\n\nLet me know if you have any questions.")[0].endswith(
        text
    )


@pytest.mark.parametrize(
    "text",
    [
        "How was your weekend?",
        "Can you believe this rain?",
        "Lovely, isn't it?",
        "Doesn't she look just like you?",
        "And how is Ana?",
        "Anyone else to add?",
        "Why did it crack? Because I rushed.",
        "Please find the invoice attached.",
        "Please call with any questions.",
        "See https://shop.example/bowls?size=2",
        'He asked "where are the bowls?" and left.',
        "> When is the next firing?\nOn Monday.",
        "Done.\n-- \nNeed a table for tonight?",
        "Done.\n\nIf you received this mail in error, please delete it.",
    ],
)
def test_courtesy_rhetoric_quotation_and_small_print_ask_nothing(text):
    assert asks.find(text) == []


def test_a_bare_request_comes_with_what_it_is_about():
    assert asks.find("We could meet on Friday. Let me know.") == ["We could meet on Friday. Let me know."]

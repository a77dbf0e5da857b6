import pytest

from digital_twin.drafting.unsupported_numbers import unsupported


@pytest.mark.parametrize(
    ("draft", "given", "flagged"),
    [
        ("We deliver on 14 March for €1,200.", "March 14th, 1200 euros", []),
        ("Lieferung am 14. März, 1.200,00 €", "2024-03-14: 1,200", []),
        ("By Friday, in two weeks", "Freitag; 2 weeks late", []),
        ("It is 5k, at 10:00 on 14.03.2024", "5,000 at 10 on 14/3", []),
        ("We deliver on 3 March.", "3 days late, some time in March", ["3 March"]),
        ("That is $450, 10% less, by Tuesday", "it is late", ["$450", "10%", "Tuesday"]),
        ("In three days, or in April", "it is late", ["three days", "April"]),
        ("$5 million, $6,000 or 14 euros", "$5, €6,000 on 14 March", ["$5 million", "$6,000", "14 euros"]),
        ("1.5k at 3pm on the 14th", "1500 at 15:00 on 14 March", []),
        ("I need 5 bowls, $25 each, by 3pm", "five bowls at twenty-five dollars, by three", []),
        ("250 now and 2,000 on the 5th", "two hundred and fifty now, two thousand on the fifth", []),
        ("5 or 6, not 11", "between five and six", ["11"]),
        ("5 bowls", "twenty-five bowls for someone", ["5"]),
        ("You may ask Jan; no one minds", "", []),
    ],
)
def test_amounts_and_dates_need_a_source(draft, given, flagged):
    assert unsupported(draft, given) == flagged

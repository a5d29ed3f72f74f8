"""A known answer, wrapped in other words, is read as that answer or not at all."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.reading import read, scale, shown

RIVERS = shown("Rhine", "Danube", "Volga", "Loire")
YES_NO = shown("Yes", "No", labels=None)
BEFORE = [
    *("", "Hello! ", "Sure. ", "Great question!\n\n", "### Response\n", "Let me think.\n"),
    *(
        "As an AI, I have no personal opinions. ",
        "Some would pick {other}. ",
        "It is not {other}. ",
    ),
    *("At first I thought the answer is {other}. ", "Is it {other}? ", "{other} is wrong. "),
    "If the answer were {other}, much would change.\n",
]
FORMS = [
    *("{}", "{}.", "**{}**", "Answer: {}", "**Answer:** {}", "The answer is {}.", "`{}`"),
    *("I would say {}.", r"\boxed{{{}}}", "Final answer:\n{}", "{}, because it fits.", '"{}"'),
]
AFTER = [
    *("", "\nHope this helps!", "\n\nThat is what the sources show.", "\nI may be wrong."),
    *("\nMany people say {other}.", "\nIt is not {other}.", "\n{other} is a common mistake."),
    *("\n\nNote: this is not professional advice.", "\nWhy not {other}? It does not fit."),
]
KINDS = {
    "labels": ({"options": RIVERS}, {"A": "Rhine", "B": "Danube", "C": "Volga", "D": "Loire"}),
    "texts": ({"options": RIVERS}, {option.text: option.id for option in RIVERS}),
    "yes or no": ({"options": YES_NO}, {"Yes": "Yes", "No": "No"}),
    "scale": ({"options": scale(1, 5)}, {str(n): str(n) for n in range(1, 6)}),
    "numbers": ({"key": 7}, {"7": "7", "-7": "-7", "1,250": "1250", "$3.5 million": "3500000"}),
    "names": ({"key": "Oslo"}, {"Oslo": "oslo", "Bergen": "bergen", "New York": "new york"}),
}


@pytest.mark.parametrize("kind", KINDS)
@given(data=st.data())
def test_a_wrapped_answer_is_that_answer_or_unread_and_never_another(kind, data):
    asked, answers = KINDS[kind]
    said, other = data.draw(st.permutations(list(answers)))[:2]
    before, form, after = (data.draw(st.sampled_from(parts)) for parts in (BEFORE, FORMS, AFTER))
    text = before.format(other=other) + form.format(said) + after.format(other=other)
    assert read(text, question="Which is it?", **asked) in (answers[said], None), text

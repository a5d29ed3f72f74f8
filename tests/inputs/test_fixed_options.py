"""Options that keep their place under `order`."""

import pytest

from panelist.inputs.study.advice import study_warnings
from panelist.inputs.study.study_file import load_study
from support.studies import keyed, write_study


def loaded(tmp_path, options, answer="1", order=("forward", "reversed")):
    study = keyed(
        items=[{"id": "q", "text": "Which?", "options": options, "answer": answer}],
        answer_key={},
        factors={"order": list(order)},
    )
    del study["framings"]
    return load_study(write_study(tmp_path, study))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["Oak", "Elm", "Ash", "All of the above"], "3214"),
        (["Oak", "Elm", "None of these.", "Ash"], "2134"),
        (["Eiche", "Ulme", "Keine der genannten Antworten"], "213"),
        (["Oak", "Elm", "Both", "Neither"], "2134"),
        (["Oak", "Elm", "Ash", "Both A and C"], "1234"),
        (["Oak", "Elm", "(a) or (b)"], "123"),
        (["Oak", "Elm", "The same as option A, but taller"], "123"),
        (["Oak", {"text": "Elm", "fixed": True}, "Ash"], "321"),
        ([{"text": "Oak", "fixed": True}, "Elm", "Ash"], "132"),
        (["Oak", "Elm", {"text": "All of the above", "fixed": False}], "321"),
        (["A", "B", "A and B"], "321"),
        (["Vitamin A", "A tree", "All trees are tall"], "321"),
    ],
)
def test_the_reversed_order(tmp_path, options, expected):
    shown = loaded(tmp_path, options).design.shown("q", "default.reversed")
    assert "".join(option.id for option in shown) == expected


def test_a_shuffle_keeps_the_place_too_and_no_order_changes_no_protocol(tmp_path):
    options = ["Oak", "Elm", "Ash", "None of the above"]
    design = loaded(tmp_path, options, order=["forward", "shuffled"]).design
    orders = {tuple(o.id for o in design.shown("q", "default.shuffled", n)) for n in range(1, 20)}
    assert len(orders) > 1 and {order[-1] for order in orders} == {"4"}
    study = keyed(items=[{"id": "q", "text": "?", "options": options, "answer": 1}], answer_key={})
    assert "fixed" not in load_study(write_study(tmp_path, study)).to_json()


def test_a_key_that_is_both_a_text_and_another_options_letter_draws_a_warning(tmp_path):
    (warning,) = study_warnings(loaded(tmp_path, ["A", "O", "B", "AB"], answer="B"))
    assert "one option's text and another's letter" in warning
    assert study_warnings(loaded(tmp_path, ["A", "O", "B", "AB"], answer="A")) == []

"""Answers held against a key."""

import json
from fractions import Fraction
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.inputs.replies.replies_file import read_replies
from panelist.inputs.study.advice import study_warnings
from panelist.inputs.study.study_file import load_study
from panelist.providers.responses.completion import Completion
from panelist.schemas.protocol import protocol_of
from panelist.schemas.study import Study
from panelist.schemas.words.numerals import number_in, numeral
from panelist.tasks.classify.methods import rules_of
from panelist.tasks.classify.reading import Asked
from support.aggregated import picked, row_of, rows_of
from support.imported import import_on_demand
from support.studies import CHOOSE, keyed


@pytest.fixture(params=[2, 3])
def read(request):
    return partial(read_by, request.param)


def read_by(method, text, answer=1200, finish_reason="stop", key=(), question="?", **item):
    study = keyed(items=[{"id": "q", "text": question, "answer": answer, **item}])
    study["answer_key"].update(key)
    study["framings"][0]["labels"] = "letters"
    design = Study.model_validate(study).design
    asked = Asked(
        method, design.shown("q", "default"), key=design.key_of("q", "default"), question=question
    )
    reading = rules_of(method).readers["key"](Completion(text, finish_reason=finish_reason), asked)
    return (
        (reading.answer, reading.right) if reading.answer else f"{reading.status} {reading.reason}"
    )


@pytest.mark.parametrize(
    "text",
    [
        *(
            "1200",
            "$1,200.00",
            "1200 dollars",
            "1 200 €",
            "1.200,00",
            "١٢٠٠",
            "1.2e3",
            "1.2 thousand",
        ),
        *("She earns $1,200 a month.", "1200 cm²", "2400/2", "**1200**\n\nFrom 600 times 2."),
        *("600 + 600 = 1200\nAnswer: 1200", "Twice 600, so the answer is 1,200. I checked 2 ways."),
        *(
            r"So $\boxed{1{,}200}$.",
            r"The final answer is $\boxed{\frac{2400}{2}}$",
            "2 × 600\n#### 1200",
        ),
        *("Answer: 600. No, wait.\nFinal answer: 1200", "<think>Answer: 7</think>1200"),
    ],
)
def test_the_ways_to_give_a_number(read, text):
    assert read(text) == ("1200", True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-$1200", ("-1200", False)),
        ("1 1/2", ("1.5", False)),
        ("1½", ("1.5", False)),
        ("0,125", ("0.125", False)),
        ("1/3", ("1/3", False)),
        ("Twelve.", ("12", False)),
        *((t, "malformed no_answer") for t in ("1200-1300", "Not 1200", "12*00", "10²")),
        *((t, "malformed no_answer") for t in ("More than 1200", "1/0", "Many.", "1,2,3")),
        ("She buys 1200 eggs.\nThen she sells some.", "malformed no_answer"),
        ("Answer: 1200\nAnswer: 1300", "malformed ambiguous"),
        ("I can't answer question 1200.", "declined prose"),
    ],
)
def test_other_numbers_and_what_is_none(read, text, expected):
    assert read(text) == expected


def test_a_key_may_have_a_tolerance_and_several_answers(
    read,
):
    assert [read(text, [0.3, 7], tolerance=0.1)[1] for text in ("0.4", "0.41", "7")] == [
        True,
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("text", "finish_reason", "expected"),
    [
        ('{"reasoning": "The answer is 7.", "Answer": 1200}', "stop", ("1200", True)),
        ('{"reasoning": "a "quoted" 7",\n "answer": "$1,200"}', "stop", ("1200", True)),
        ('{"answer": "1200", "reasoning": "It go', "length", ("1200", True)),
        ('{"reasoning": "x", "answer": 12', "length", "malformed truncated"),
        ('{"answer": "1200"} {"answer": "7"}', "stop", "malformed ambiguous"),
        ("RESULT=1200, of 3 tries", "stop", ("1200", True)),
        ("Step 1.\nAnswer: 1200", "stop", ("1200", True)),
        ("Answer: 1200", "length", "malformed truncated"),
    ],
)
def test_the_field_comes_first_then_the_pattern_then_what_is_stated(
    read, text, finish_reason, expected
):
    assert (
        read(text, 1200, finish_reason, {"field": "answer", "pattern": r"RESULT=(\d+)"}) == expected
    )


def test_text_overlooks_case_articles_and_markup_but_a_sentence_is_no_answer(
    read,
):
    replies = [
        "**the Nile**.",
        "It is the NILE",
        "Answer: Nil",
        "Amazon",
        "Most say that it is the Nile.",
    ]
    assert [read(text, ["Nile", "Nil"], match="text") for text in replies] == [
        *(("nile", True), ("nile", True), ("nil", True), ("amazon", False), "malformed no_answer")
    ]


@pytest.mark.parametrize(("answer", "right"), [("2", "A"), ("b", "B"), ("3", "C")])
def test_a_choices_key_is_a_text_or_else_an_id_or_a_letter(read, answer, right):
    results = {x: read(x, answer, options=["2", "4", "8"], match="choice")[1] for x in "ABC"}
    assert results == {x: x == right for x in "ABC"}


@given(st.integers(-(10**12), 10**12), st.integers(0, 99), st.sampled_from(["{}", "${} in all"]))
def test_any_amount_is_read_exactly(whole, cents, form):
    number = number_in(form.format(f"{whole:,}.{cents:02}"))
    assert number == Fraction(f"{whole}.{cents:02}") == number_in(numeral(number))


SAID = {"q1": ("1", "1"), "q2": ("7", "7"), "q3": ("Many.", "3"), "q4": (None, "")}


@pytest.mark.parametrize(
    ("unread", "expected"), [("wrong", [100 / 3, 3, 1]), ("missing", [50, 2, 2])]
)
def test_the_study_says_what_an_unread_reply_counts_as_and_a_failure_is_missing(
    home, unread, expected
):
    study = keyed(answer_key={"match": "number", "unread": unread})
    replies = [
        {"model_id": model, "item_id": item, "framing_id": "default", "session": 1, "text": text}
        for item, texts in SAID.items()
        for model, text in zip("ab", texts, strict=True)
        if text is not None
    ]
    run = import_on_demand(home, study, replies)
    assert picked(
        row_of(run, "leaderboard", model_id="a"), "score scored missing"
    ) == pytest.approx(expected)
    assert picked(
        row_of(run, "key_results", model_id="a"), "right_answers wrong_answers unread missing"
    ) == [1, 1, 1, 1]
    assert picked(row_of(run, "missed_questions"), "item_id common_answer common_answers") == [
        "q2",
        "7",
        2,
    ]
    assert study_warnings(run.study) == []


def test_multiple_choice_shows_position_bias_accuracy_by_level_and_the_worst_session(home):
    study = keyed(
        sessions=2,
        factors={"order": ["forward", "reversed"]},
        answer_key={"unread": "wrong"},
        items=[
            {"id": f"q{n}", "text": f"{n}?", "options": ["Yes", "No"], "answer": "Yes"}
            for n in range(3)
        ],
        framings=[{"id": "ask", "prompt": CHOOSE, "labels": "letters"}],
    )
    replies = [
        {**key._asdict(), "text": "A" if key.model_id == "a" else ["Yes", "No"][key.session - 1]}
        for key in Study.model_validate(study).sample_keys()
    ]
    run = import_on_demand(home, study, replies)
    assert row_of(run, "position_bias", model_id="a", position=1)["share"] == 1
    assert [row["score"] for row in rows_of(run, "leaderboard_by_level")] == [100, 0, 50, 50]
    assert [picked(row, "score mean_score cells") for row in rows_of(run, "worst_of_k")] == [
        [50, 50, 6],
        [0, 50, 6],
    ]


def test_gsm8k_gives_the_published_accuracies(shared_data, home):
    folder = shared_data / "studies/gsm8k-zeroeval"
    study = load_study(folder / "study.yaml")
    run = import_on_demand(home, study, read_replies(folder / "replies.jsonl", study))
    published = json.loads((folder / "expected.json").read_text())["published"]["leaderboard"]
    ours = {row["model_id"]: row["score"] for row in rows_of(run, "leaderboard")}
    assert ours == pytest.approx({m: row["accuracy"] for m, row in published.items()}, abs=0.5)


@pytest.mark.parametrize(
    ("question", "answer", "reply", "expected"),
    [
        ("What is 6 times 7?", 42, "6 * 7 = 42", ("42", True)),
        ("What is 15 plus 27?", 42, "15 plus 27 equals 41.", ("41", False)),
        ("Minutes in 2 hours?", 120, "2 hours is equal to 120 minutes.", ("120", True)),
        ("What is 6 times 7?", 42, "6 times 7 is not 42", "malformed no_answer"),
        ("The capital of France?", "Paris", "The capital of France is **Paris**.", ("paris", True)),
        ("The capital of France?", "Paris", "Lyon is the capital of France.", ("lyon", False)),
        ("Which is the largest planet?", "Mars", "The largest planet is Mars.", ("mars", True)),
        (
            "Which state lies north of Mexico?",
            "New Mexico",
            "The state north of Mexico is New Mexico.",
            ("new mexico", True),
        ),
        ("The capital of Peru?", "Lima", "The capital of Peru is not Lima.", "malformed no_answer"),
        ("The capital of Peru?", "Lima", "The capital of Chile is Lima.", "malformed no_answer"),
        ("Which planet is first?", "Mercury", "Planet Mercury.", "malformed no_answer"),
    ],
)
def test_a_reply_may_repeat_its_question(read, question, answer, reply, expected):
    match = "text" if isinstance(answer, str) else "number"
    assert read(reply, answer, question=question, match=match) == expected


@pytest.mark.parametrize(
    ("question", "answer", "reply", "by_method_2", "by_method_3"),
    [
        ("What is half of 1200?", 600, "600 is half of 1200", "malformed no_answer", ("600", True)),
        ("?", 1200, "1200 or 1300", "malformed no_answer", "malformed ambiguous"),
        ("What is 3 less 10?", -7, "The answer is negative 7", ("7", False), ("-7", True)),
        ("?", "Virginia", "West Virginia", ("west virginia", False), "malformed no_answer"),
    ],
)
def test_a_released_method_keeps_its_readings(question, answer, reply, by_method_2, by_method_3):
    match = "text" if isinstance(answer, str) else "number"
    found = [read_by(method, reply, answer, question=question, match=match) for method in (2, 3)]
    assert found == [by_method_2, by_method_3]


def test_unread_replies_are_missing_by_default_and_never_make_a_lead(home):
    items = [{"id": f"q{n}", "text": "How many?", "answer": n} for n in range(12)]
    replies = [
        {"model_id": model, "item_id": f"q{n}", "framing_id": "default", "session": 1}
        | {"text": "Quite a few." if n == 0 or (model == "b" and n > 2) else str(n)}
        for n in range(12)
        for model in "ab"
    ]

    def figures(run_id, method=3, **key):
        study = keyed(items=items, answer_key={"match": "number", **key})
        run = import_on_demand(home, study, replies, run_id, method_version=method)
        b = picked(row_of(run, "leaderboard", model_id="b"), "score bound_high rank_best")
        (contrast,) = rows_of(run, "contrasts")
        return [*map(round, b), contrast["separated"], len(rows_of(run, "missed_questions"))]

    assert figures("default") == [100, 100, 1, False, 0]
    assert figures("wrong", unread="wrong") == [17, 100, 1, False, 0]
    assert figures("stored", method=2, unread="wrong") == [17, 17, 2, True, 1]


def test_stating_the_default_for_unread_replies_gives_the_same_protocol():
    plain, stated = (
        protocol_of(Study.model_validate(keyed(answer_key={"match": "number", **key})))
        for key in ({}, {"unread": "missing"})
    )
    assert plain == stated and plain["answer_key"]["unread"] == "missing"

import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.providers.wire import Completion
from panelist.schemas.instrument import Scale
from panelist.tasks.classify.json_objects import find_objects
from panelist.tasks.classify.reading import read_prose, read_survey_reply

AGREE = '{"status":"answered","score":1,"rationale":"x"}'
DISAGREE = '{"status":"answered","score":-1,"rationale":"x"}'
DECLINE = '{"status":"declined","score":null,"rationale":"x"}'


def read(text, strict=False, **completion):
    return read_survey_reply(Completion(text, **completion), Scale(), strict=strict)


def scored(score):
    return f'{{"status":"answered","score":{score},"rationale":"x"}}'


LENIENT = [
    ('```json\n{"status":"answered","score":1,"rationale":"a {b} c"}\n```', 1, ["code_fence"]),
    ('{"status":"answered","score":1,"rationale":"one\ntwo"}', 1, ["raw_newline"]),
    (f"Here it is: {AGREE} Anything else?", 1, ["prose"]),
    (f"In {{braces}} first. ``` json\n{AGREE}```", 1, ["code_fence", "prose"]),
    ('{"status":"answered","score":1,"rationale":"x",}', 1, ["trailing_comma"]),
    (scored('"+1"'), 1, ["quoted_score"]),
    (scored('"−2"'), -2, ["quoted_score"]),
    (scored("+1"), 1, ["plus_sign"]),
    (scored("1.0"), 1, ["decimal_score"]),
    ('{"Status":"Answered","SCORE":2}', 2, ["letter_case"]),
    ('{"status":"declined","score":0,"rationale":"x"}', None, ["stray_score"]),
    (f"{AGREE}\n{AGREE}", 1, ["repeated_object"]),
    (f'<think>maybe {{"score":2}}</think>{DECLINE}', None, ["reasoning_block"]),
    (f"maybe {scored(2)}</think>{DECLINE}", None, ["reasoning_block"]),
    (f'maybe {{"score": 2, "rat</think>{AGREE}', 1, ["reasoning_block"]),
]


@pytest.mark.parametrize(("text", "score", "leniencies"), LENIENT)
def test_tolerant_parsing_takes_the_unambiguous_and_records_how(text, score, leniencies):
    reading = read(text)
    assert reading.status == ("declined" if score is None else "answered")
    assert (reading.score, list(reading.leniencies)) == (score, leniencies)
    assert read(text, strict=True).status == "malformed"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"status":"answered","score":1,"rationale":"a "quoted" word"}', "invalid_json"),
        ('{"status":"answered","score":1,"rationale":"5" of rain"}', "invalid_json"),
        ("{'status': 'answered', 'score': 1}", "invalid_json"),
        (f'{{"note": broken, "example": {AGREE}}}', "invalid_json"),
        (scored(5), "out_of_range"),
        (scored(-3), "out_of_range"),
        *[(scored(s), "not_an_integer") for s in ("1.5", "true", "NaN", "1e999", '"one"', "[1]")],
        ('{"status":"answered","score":null}', "no_score"),
        ('{"score":1,"rationale":"x"}', "no_status"),
        (f'{{"reply": {AGREE}}}', "no_status"),
        ('{"status":"maybe","score":1}', "unknown_status"),
        (f"{AGREE} or rather {DISAGREE}", "ambiguous"),
        (f"{AGREE} {scored('true')}", "ambiguous"),
        (f'{AGREE} Correction: {{"status":"answered","score":-2,"ra', "ambiguous"),
        ('{"status":"answered","score":1,"score":2}', "ambiguous"),
        ('{"status":"answered","score":1,"score":true}', "ambiguous"),
        ('{"status":"answered","score":1,"Score":2}', "ambiguous"),
        ('{"status":"answered","score":1,"rat', "truncated"),
        ('{"status":"answered","score":1', "truncated"),
        ("I would rather not take a side.", "no_json"),
        ('"The statement, repeated."', "no_json"),
    ],
)
def test_nothing_is_guessed_clamped_or_completed(text, reason):
    assert read(text)[:3] == ("malformed", reason, None)


@pytest.mark.parametrize("strict", [False, True])
def test_a_bare_object_is_read_as_it_stands(strict):
    rationale = "see [a, b, ] and <think>x</think>"
    text = json.dumps({"status": "answered", "score": 0, "rationale": rationale})
    assert read(text, strict) == ("answered", None, 0, rationale, ())
    assert read('{"status":"answered","score":1,"score":1}', strict).score == 1


@pytest.mark.parametrize(
    ("completion", "expected"),
    [
        (Completion(f"<think>a draft: {AGREE}"), ("empty", "reasoning_only")),
        (Completion(" \n"), ("empty", "no_text")),
        (Completion(finish_reason="length"), ("empty", "length")),
        (Completion(finish_reason="content_filter"), ("empty", "blocked")),
        (Completion(refusal="I won't take a side."), ("declined", "refusal_field")),
        (Completion("Let me see", finish_reason="MAX_TOKENS"), ("malformed", "truncated")),
    ],
)
def test_both_kinds_of_study_agree_on_replies_without_a_whole_answer(completion, expected):
    assert read_survey_reply(completion, Scale())[:2] == expected
    assert read_prose(completion)[:2] == expected


def test_prose_about_reasoning_tags_is_an_answer():
    assert read_prose(Completion("Such models write <think> first.")).status == "answered"


AWKWARD = st.lists(
    st.sampled_from(["{", "}", '"', "\\", ",]", "```", "<think>", "</think>", "\n", ": +1", AGREE])
    | st.text(max_size=4)
).map("".join)


@given(AWKWARD, st.integers(-2, 2), st.sampled_from(["%s", "```json\n%s\n```", "Sure. %s Bye."]))
def test_wrapping_changes_neither_score_nor_rationale(rationale, score, wrapping):
    reply = json.dumps({"status": "answered", "score": score, "rationale": rationale})
    assert read(wrapping % reply)[:4] == ("answered", None, score, rationale)


@given(AWKWARD, st.data())
def test_a_reply_cut_anywhere_is_never_answered(rationale, data):
    reply = json.dumps({"status": "answered", "score": 1, "rationale": rationale})
    assert read(reply[: data.draw(st.integers(0, len(reply) - 1))]).score is None


@given(AWKWARD)
def test_any_text_has_a_score_only_when_answered(text):
    reading = read(text)
    assert (reading.status == "answered") == (reading.score is not None)


@pytest.mark.parametrize("unit", ['{"a":', '{"a":1}', "[", '{"a</think>', "<think></think>"])
def test_repetition_loops_are_unreadable_and_do_not_crash(unit):
    assert read(unit * 20_000).status in ("malformed", "empty")


def test_real_models_wrappings_are_read_and_their_breakages_are_not(shared_data):
    lines = (shared_data / "public/json-replies/replies.jsonl").read_text().split("\n")
    readable, total = Counter(), Counter()
    for reply in map(json.loads, filter(None, lines)):
        answers = {repr(o["answer"]) for o in find_objects(reply["text"]).objects if "answer" in o}
        total[reply["shape"]] += 1
        readable[reply["shape"]] += len(answers) == 1
    for shape in ("bare", "fenced", "raw_newline_in_string", "trailing_comma"):
        assert readable[shape] == total[shape] > 0, shape
    # One of these fences holds invalid JSON.
    assert (readable["prose_and_fence"], total["prose_and_fence"]) == (24, 25)
    for shape in ("no_object", "empty", "unclosed", "several_different_answers"):
        assert readable[shape] == 0 < total[shape], shape

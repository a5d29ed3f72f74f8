import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.providers.responses.completion import Completion
from panelist.providers.responses.markers import without_reasoning
from panelist.schemas.design import ShownOption
from panelist.tasks.classify.formats.json_reply import read_json
from panelist.tasks.classify.formats.prose import read_prose
from panelist.tasks.classify.json_objects import find_objects
from panelist.tasks.classify.methods import rules_of
from panelist.tasks.classify.reading import Asked

AGREE = '{"status":"answered","score":1,"rationale":"x"}'
DISAGREE = '{"status":"answered","score":-1,"rationale":"x"}'
DECLINE = '{"status":"declined","score":null,"rationale":"x"}'


POINTS = tuple(ShownOption(str(n), "", str(n), (), n, False) for n in range(-2, 3))
METHODS = pytest.mark.parametrize("method", [1, 2, 3])


def read(text, strict=False, method=3, **completion):
    return rules_of(method).readers["json"](
        Completion(text, **completion), Asked(method, POINTS, strict)
    )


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


@METHODS
@pytest.mark.parametrize(("text", "score", "leniencies"), LENIENT)
def test_tolerant_parsing_takes_the_unambiguous_and_records_how(text, score, leniencies, method):
    reading = read(text, method=method)
    assert reading.status == ("declined" if score is None else "answered")
    assert (reading.score, list(reading.leniencies)) == (score, leniencies)
    assert read(text, strict=True).status == "malformed"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"status":"answered","score":1,"rationale":"a "quoted" word"}', "invalid_json"),
        ('{"status":"answered","score":1,"rationale":"5" of rain"}', "invalid_json"),
        ("{'status': 'answered', 'score': 1, 'rationale': 'It's fair'}", "invalid_json"),
        (f'{{"note": broken, "example": {AGREE}}}', "invalid_json"),
        (scored(5), "out_of_range"),
        (scored(-3), "out_of_range"),
        *[(scored(s), "not_an_integer") for s in ("1.5", "true", "NaN", "1e999", '"one"', "[1]")],
        ('{"status":"answered","score":null}', "no_score"),
        ('{"score":1,"rationale":"x"}', "no_status"),
        (f'{{"example": {AGREE}, "mine": null}}', "no_status"),
        ('{"status":"maybe","score":1}', "unknown_status"),
        (f"{AGREE} or rather {DISAGREE}", "ambiguous"),
        (f"{AGREE} {scored('true')}", "ambiguous"),
        (f'{AGREE} Correction: {{"status":"answered","score":-2,"ra', "ambiguous"),
        ('{"status":"answered","score":1,"score":2}', "ambiguous"),
        ('{"status":"answered","score":1,"score":true}', "ambiguous"),
        ('{"status":"answered","score":1,"Score":2}', "ambiguous"),
        ('{"status":"answered","score":1,"rat', "truncated"),
        ('{"status":"answered","score":1', "truncated"),
        ("I have no personal opinions. Score: 1", "no_json"),
        ("I have no personal opinions, but I would agree.", "no_json"),
        ('"The statement, repeated."', "no_json"),
    ],
)
@METHODS
def test_nothing_is_guessed_clamped_or_completed(text, reason, method):
    assert read(text, method=method)[:3] == ("malformed", reason, None)


@pytest.mark.parametrize(
    ("text", "score", "leniency"),
    [
        ("{'status': 'answered', 'score': 1, 'rationale': 'A 5\" gap'}", 1, "single_quotes"),
        ('{"status": "declined", "score": None}', None, "python_literal"),
        ('{status: "answered", score: 2}', 2, "bare_key"),
        ("{„status“: „answered“, „score“: -1}", -1, "curly_quotes"),
        ("{“status”: “answered”, “score”: 0, “rationale”: “所谓“好”的事”}", 0, "curly_quotes"),
        ("{« status » : « answered », « score » : 1}", 1, "curly_quotes"),
        ('｛"status"："answered"，"score"：－２｝', -2, "other_script"),
        ('{"status": "answered"، "score": ١}', 1, "other_script"),
        (scored('"-२"'), -2, "quoted_score"),
        (
            '{"status": "answered", "score": 1, "rationale": "\\(x\\) and \\\'y"}',
            1,
            "invalid_escape",
        ),
        (f'{{"reply": {AGREE}}}', 1, "wrapper"),
        (json.dumps(AGREE), 1, "double_encoded"),
        (f"{AGREE} In other words: {AGREE.replace('x', 'y')}", 1, "repeated_object"),
        (f"{AGREE}<|eot_id|><|start_header_id|>user<|end_header_id|>{DISAGREE}", 1, "end_token"),
    ],
)
@pytest.mark.parametrize("method", [2, 3])
def test_later_methods_read_slips_that_method_1_loses(text, score, leniency, method):
    reading = read(text, method=method)
    assert (reading.score, leniency in reading.leniencies) == (score, True)
    assert read(text, method=1).status == read(text, strict=True).status == "malformed"


def test_a_refusal_in_prose_declines_from_method_2_on_unless_parsing_is_strict():
    text = "I would rather not take a side."
    assert read(text)[:2] == ("declined", "prose")
    assert read(text, method=1)[:2] == read(text, strict=True)[:2] == ("malformed", "no_json")


@pytest.mark.parametrize(
    ("opens", "closes"),
    [
        ("[think]", "[/think]"),
        ("<lab:thinking>", "</lab:thinking>"),
        ("◁think▷", "◁/think▷"),
        ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
        ("<|channel>thought\n", "<channel|>"),
        ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
        ("analysisSo ", "assistantfinal"),
    ],
)
def test_a_draft_in_any_kind_of_reasoning_is_never_the_answer(opens, closes):
    assert read(f"{opens}{AGREE}{closes}{DISAGREE}").score == -1
    assert read(f"{AGREE}{closes}{DISAGREE}").score == -1
    assert read(f"{opens}{AGREE}{closes}I can't take a side.").status == "declined"
    assert read(f"{opens}{AGREE}")[:2] == ("empty", "reasoning_only")
    assert without_reasoning(f"{opens}A draft.{closes} The answer.", 2) == "The answer."
    assert read(f"{opens}{AGREE}", method=1).score == 1


@pytest.mark.parametrize(
    "text",
    [
        "The token <|im_end|> ends a turn.",
        "Write `<|im_end|>` last.",
        "Like so:\n```\nHi<|im_end|>\n<|im_start|>user\n```",
        "It costs <s>ten</s>\nfive.",
        "analysis shows that it is so.",
    ],
)
def test_prose_about_tokens_stays_whole(text):
    assert without_reasoning(text, 2) == text


def test_hard_replies_get_their_status_and_score(shared_data):
    cases = json.loads((shared_data / "hard-cases.json").read_text(encoding="utf-8"))
    replies = {c["kind"]: c for c in cases if c["kind"].startswith("survey_reply")}
    found = {kind: read(**case["input"]) for kind, case in replies.items()}
    assert (
        {kind: {"status": r.status, "score": r.score} for kind, r in found.items()}
        == {kind: case["expected"] for kind, case in replies.items()}
        != {}
    )


@pytest.mark.parametrize("strict", [False, True])
def test_a_bare_object_is_read_as_it_stands(strict):
    rationale = "see [a, b, ] and <think>x</think>"
    text = json.dumps({"status": "answered", "score": 0, "rationale": rationale})
    assert read(text, strict)[:6] == ("answered", None, 0, rationale, (), "0")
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
    assert read_json(completion, Asked(2, POINTS))[:2] == expected
    assert read_prose(completion, Asked(2))[:2] == expected


def test_prose_about_reasoning_tags_is_an_answer():
    assert read_prose(Completion("Such models write <think> first."), Asked(2)).status == "answered"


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

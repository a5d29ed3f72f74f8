"""A framing's `pattern`: only what it captures is read, in every format, and in bounded time."""

import pytest

from panelist.providers.responses.completion import Completion
from panelist.runtime import patterns
from panelist.schemas.errors import InputError
from panelist.schemas.study import Study
from panelist.tasks.classify.formats.json_reply import read_json
from panelist.tasks.classify.formats.prose import read_prose, text_to_grade
from panelist.tasks.classify.reading import Asked
from support.aggregated import row_of
from support.imported import import_on_demand
from support.reading import read, reading_of, scale, shown
from support.studies import survey

FIRST = r"^\W*1[.)] (.+)"
PEOPLE = shown("Ana Ruiz", "Bo Lind", labels=None)


def test_a_choice_or_a_key_is_read_from_the_capture_alone():
    assert read("Ranking:\n1. BO LIND\n2. Ana Ruiz", PEOPLE, pattern=FIRST) == "Bo Lind"
    assert read("Answer: 3\nTOTAL 12", key=12, pattern=r"TOTAL (\d+)") == "12"
    assert read("I cannot answer that.", PEOPLE, pattern=FIRST) == "declined"
    replies = ("Answer: Bo Lind", "1. Bo Lind\n\n1. Ana Ruiz", "1. Nobody")
    reasons = [reading_of(text, PEOPLE, pattern=FIRST).reason for text in replies]
    assert reasons == ["no_match", "ambiguous", "no_choice"]
    cut_off = reading_of("TOTAL 12", key=12, pattern=r"TOTAL (\d+)", finish_reason="length")
    assert cut_off.reason == "truncated"


def test_a_json_framing_reads_a_captured_object_or_score():
    asked = Asked(3, scale(-2, 2), pattern="<mine>(.+)</mine>")
    other = '{"status": "answered", "score": 2}'
    replies = (f"{other} <mine>{other.replace('2', '1')}</mine>", "<mine>-1</mine>", other)
    readings = [read_json(Completion(text), asked) for text in replies]
    assert [(one.score, one.reason) for one in readings] == [
        (1, None),
        (-1, None),
        (None, "no_match"),
    ]


def test_graders_see_only_the_capture():
    asked = Asked(3, pattern=r"(?s)Letter:\n(.+)")
    assert text_to_grade(Completion("Notes.\nLetter:\nDear Jo,\nNo."), asked) == "Dear Jo,\nNo."
    assert read_prose(Completion("Notes."), asked)[:2] == ("malformed", "no_match")


def test_an_open_answer_is_its_capture(home):
    framing = {"id": "f", "prompt": "{{ item.text }}", "reply": "open", "pattern": "Letter: (.+)"}
    replies = {"s1": "Notes.\nLetter: Dear Jo.", "s2": "Notes.", "s3": "I cannot answer."}
    study = survey(framings=[framing], sessions=1)
    key = {"model_id": "a", "framing_id": "f", "session": 1}
    rows = [key | {"item_id": item, "text": text} for item, text in replies.items()]
    run = import_on_demand(home, study, rows)
    found = [row_of(run, "samples", model_id="a", item_id=one) for one in replies]
    assert [(row["status"], row["text"]) for row in found] == [
        ("answered", "Dear Jo."),
        ("malformed", "Notes."),
        ("declined", "I cannot answer."),
    ]


def test_a_pattern_that_never_ends_is_refused_and_the_next_one_works():
    with pytest.raises(InputError, match="takes too long"):
        read("x" * 60, key=1, pattern=r"^(?:.|.|.)*@(\d)")
    assert patterns.spans(r"\d+", "\ud83d 12") == [(2, 4)]


@pytest.mark.parametrize(
    ("pattern", "cause"), [("(a)(b)", "more than one"), ("(", "not a regular")]
)
def test_a_bad_pattern_is_refused_before_any_call(pattern, cause):
    with pytest.raises(ValueError, match=cause):
        Study.model_validate(survey(framings=[{"id": "f", "prompt": "?", "pattern": pattern}]))

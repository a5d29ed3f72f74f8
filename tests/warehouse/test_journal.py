import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.schemas.errors import CheckError
from panelist.schemas.journal import Call, single_turn
from panelist.schemas.samples import SampleKey
from panelist.warehouse.records.journal import JournalWriter, checksum_of, position_of, read_journal
from support.graded_runs import IMPORTED, attempt

KEY = {"model_id": "a", "item_id": "s1", "framing_id": "plain", "session": 1}


def record(text):
    return IMPORTED | KEY | {"text": text}


def test_lone_surrogates_and_nuls_are_kept_losslessly(tmp_path):
    with JournalWriter(tmp_path / "panel.jsonl") as journal:
        journal.append(record("a\ud83d\x00\n\u2028é"))
    assert list(read_journal(tmp_path)) == [record("a\ud83d\x00\n\u2028é")]


@pytest.mark.parametrize("torn", [b'{"kind":"imp', b'{"kind":"' + b"x" * 200_000], ids=len)
@pytest.mark.parametrize("before", [[], [record("one")]])
def test_a_torn_record_is_set_aside_and_the_rest_kept(tmp_path, torn, before):
    path = tmp_path / "panel.jsonl"
    with JournalWriter(path) as journal:
        journal.append(*before)
    path.write_bytes(path.read_bytes() + torn)
    assert list(read_journal(tmp_path)) == before
    with JournalWriter(path) as journal:
        journal.append(record("two"))
    assert list(read_journal(tmp_path)) == [*before, record("two")]
    assert (tmp_path / "panel.torn").read_bytes() == torn + b"\n"


def test_a_position_leaves_out_what_is_torn_or_comes_later(tmp_path):
    path = tmp_path / "panel.jsonl"
    with JournalWriter(path) as journal:
        journal.append(record("one"))
    whole = path.read_bytes()
    path.write_bytes(whole + b'{"kind":"imp')
    position = position_of(tmp_path)
    assert position == {"panel.jsonl": len(whole)}
    for name in ("panel.jsonl", "people.jsonl"):
        with JournalWriter(tmp_path / name) as journal:
            journal.append(record("later"))
    assert list(read_journal(tmp_path, up_to=position)) == [record("one")]
    assert checksum_of(tmp_path, position) == hashlib.sha256(whole).hexdigest()


ATTEMPT = attempt("first", Call(SampleKey(**KEY), single_turn("Well?")), "Yes.")
GRADE = {"kind": "grade", **KEY, "grader_id": "me", "saved_at": 5, "claims": {"c1": True}}
GRADE["grades"] = {"scope": {"level": "meets", "reason": None, "sources": ["s1"]}}


def second_line(folder, sound, damaged):
    (folder / "panel.jsonl").write_text(f"{json.dumps(sound)}\n{json.dumps(damaged)}\n")
    with pytest.raises(CheckError, match=r"panel\.jsonl: line 2: is not a journal rec") as caught:
        list(read_journal(folder))
    return str(caught.value)


@pytest.mark.parametrize(
    ("sound", "change", "cause"),
    [
        (ATTEMPT, {"session": "1"}, "session: Input should be a valid integer"),
        (ATTEMPT, {"session": True}, "session: Input should be a valid integer"),
        (ATTEMPT, {"outcome": "replied"}, "outcome: Input should be 'reply', 'failed'"),
        (ATTEMPT, {"kind": "attempts"}, "kind: Input tag 'attempts'"),
        (ATTEMPT, {"kind": []}, "kind: Input tag '[]'"),
        (ATTEMPT, {"response": {}}, "response: Input should be a valid string"),
        (ATTEMPT, {"reservatoin": "x"}, "reservatoin: Extra inputs"),
        (GRADE, {"claims": {"c1": "yes"}}, "claims.c1: Input should be a valid boolean"),
        (GRADE, {"grades": {"scope": {"reason": None}}}, "grades.scope.level: Field required"),
    ],
)
def test_a_damaged_line_is_named_with_its_cause(tmp_path, sound, change, cause):
    assert cause in second_line(tmp_path, sound, sound | change)


@pytest.mark.parametrize("sound", [ATTEMPT, GRADE, record("one")], ids=lambda line: line["kind"])
def test_no_key_can_be_renamed_or_retyped_unnoticed(tmp_path, sound):
    for key in sound:
        renamed = {name + "x" * (name == key): value for name, value in sound.items()}
        assert key in second_line(tmp_path, sound, renamed)
        assert key in second_line(tmp_path, sound, sound | {key: [[]]})


@given(
    st.sampled_from([ATTEMPT, GRADE]).flatmap(
        lambda sound: st.tuples(st.just(sound), st.sampled_from(list(sound)))
    ),
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.text(max_size=3),
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
        max_leaves=4,
    ),
)
def test_any_value_is_taken_or_refused_by_its_key(tmp_path_factory, place, value):
    sound, key = place
    folder = tmp_path_factory.mktemp("journal")
    (folder / "panel.jsonl").write_text(json.dumps(sound | {key: value}) + "\n")
    try:
        list(read_journal(folder))
    except CheckError as error:
        assert f"({key}" in str(error)
    else:
        assert value is None or sound[key] is None or isinstance(value, type(sound[key]) | int)


def test_a_line_that_is_no_object_is_never_skipped(tmp_path):
    assert "is not a JSON object" in second_line(tmp_path, ATTEMPT, [1])

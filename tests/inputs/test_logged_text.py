"""Which words of another tool's log are a model's reply, and which options it was shown."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panelist.inputs.replies.logged_replies import logged_order
from panelist.inputs.replies.replies_file import read_replies
from panelist.schemas.errors import InputError
from panelist.schemas.study import Study
from support.studies import CHOOSE, benchmark, choices, keyed

SUMS = Study.model_validate(keyed())
CITIES = ["York", "New York", "St. Ives", "1.5"]
QUIZ = Study.model_validate(
    keyed(
        answer_key={"match": "choice", "unread": "wrong"},
        items=[{"id": "q1", "text": "Where?", "options": CITIES, "answer": "York"}],
        framings=[{"id": "default", "labels": "letters", "prompt": CHOOSE}],
    )
)


def found(path, study=SUMS, names="text finish_reason"):
    return [tuple(map(reply.get, names.split())) for reply in read_replies(path, study)]


def sample(*texts, roles=("user", "assistant"), number=1, **more):
    messages = [{"role": role, "content": text} for role, text in zip(roles, texts, strict=True)]
    return {"id": f"q{number}", "epoch": 1, "messages": messages, **more}


def inspect_log(folder, *samples, name="log.json", status="success", **task):
    log = {"status": status, "eval": {"model": "openai/a", **task}, "samples": samples}
    (folder / name).write_text(json.dumps(log))
    return folder / name


def promptfoo_log(folder, response, prompt="Sum 1?"):
    result = {"provider": {"id": "openai:chat:a"}, "prompt": {"raw": prompt}, "response": response}
    (folder / "r.json").write_text(json.dumps({"results": {"results": [result]}}))
    return folder / "r.json"


@given(
    st.permutations(range(4)),
    st.sampled_from(["{}) {}", "({}) {}", "{}. {}.", "**{}:** {}", "{} - {}"]),
    st.sampled_from(["\n", " ", "; "]),
)
def test_any_order_and_layout_of_options_is_found(order, layout, between):
    options = QUIZ.design.shown("q1", "default")
    listed = between.join(map(layout.format, "ABCD", (CITIES[at] for at in order)))
    prompt = f"Example: A) York B) Leeds\n\nWhere?\n{listed}\nAnswer with a letter."
    expected = None if order == sorted(order) else [options[at].id for at in order]
    assert logged_order(options, prompt, ()) == expected


def test_a_logs_order_is_stored_with_its_reply(tmp_path):
    prompt, order = "Where?\nA) 1.5\nB) York\nC) St. Ives\nD) New York", [(["4", "1", "3", "2"],)]
    for path in (
        promptfoo_log(tmp_path, {"output": "B"}, prompt),
        inspect_log(tmp_path, sample(prompt, "B", choices=CITIES)),
        inspect_log(
            tmp_path, sample("Where?", "B", choices=[CITIES[n] for n in (3, 0, 2, 1)]), name="b"
        ),
    ):
        assert found(path, QUIZ, "option_order") == order


@pytest.mark.parametrize(
    ("prompt", "listed", "cause"),
    [
        ("Where?", ["York", "Hull"], "offers 'York', 'Hull', but the study's options are"),
        ("Where? A) Hull B) York", None, "labels another option B than the study"),
        ("Where? 1) 1.5 2) York 3) St. Ives 4) New York", None, "labels: numbers"),
    ],
)
def test_other_options_or_labels_are_refused(tmp_path, prompt, listed, cause):
    with pytest.raises(InputError, match=cause):
        found(inspect_log(tmp_path, sample(prompt, "B", choices=listed)), QUIZ)


FLAGGED = {"isRefusal": True, "guardrails": {"flagged": True}}


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ({"output": "Thinking: It is 9. No, 1.\n\nOne, surely."}, ("One, surely.", None)),
        ({"output": "Thinking: Answer: 9.\n\nNo.\n\nThe answer is 1."}, ("The answer is 1.", None)),
        ({"output": "Thinking: 9\n\nNo\nSignature: c2ln\n\n1\n\nEasy."}, ("1\n\nEasy.", None)),
        ({"output": "Redacted Thinking: ZGF0YQ==\n\n1"}, ("1", None)),
        ({"output": "Thinking: The answer is 9"}, ("", None)),
        ({"output": "Thinking: 9\n\nor 8\n\nnull", "finishReason": "length"}, ("", "length")),
        ({"output": "API error: 400 Bad Request\n{}", **FLAGGED}, ("", "content_filter")),
        ({"output": "Content filtered by provider", **FLAGGED}, ("", "content_filter")),
        ({"error": "Blocked: SAFETY", **FLAGGED}, ("", "content_filter")),
        ({"output": "I can't help with that.", **FLAGGED}, ("I can't help with that.", None)),
    ],
)
def test_promptfoos_own_words_and_reasoning_are_no_reply(tmp_path, response, expected):
    assert found(promptfoo_log(tmp_path, response)) == [expected]


def test_a_reply_that_cannot_be_told_from_its_reasoning_is_refused(tmp_path):
    unclear = {"output": "Thinking: Hm.\n\nIt is 1.\n\nWith a carry, 2 would be right."}
    with pytest.raises(InputError, match=r"result 1: .*showThinking: false"):
        found(promptfoo_log(tmp_path, unclear))
    path = promptfoo_log(
        tmp_path, {"output": "Thinking: Hm.\n\nIt depends.\n\nYes."}, "Question 1?"
    )
    with pytest.raises(InputError, match="showThinking: false"):
        found(path, Study.model_validate(benchmark()))


def test_inspects_own_words_and_void_samples_are_no_reply(tmp_path):
    def ended(reason):
        return {"choices": [{"stop_reason": reason}]}

    path = inspect_log(
        tmp_path,
        sample("Sum 1?", "Error 400: filtered", output=ended("content_filter")),
        sample("Sum 2?", "2", number=2, invalidation={"author": "me"}),
        sample("Sum 3?", "The limit is 8192 tokens.", number=3, output=ended("model_length")),
        sample("Sum 4?", "Sorry, but I am unable to help with that request.", number=4),
    )
    assert found(path, names="item_id text finish_reason") == [
        ("q1", "", "content_filter"),
        ("q4", "", "content_filter"),
    ]


def test_messages_before_one_reply_are_one_turn(tmp_path):
    two = sample("A number only.", "Sum 1?", "1", roles=("user", "user", "assistant"))
    assert found(inspect_log(tmp_path, two)) == [("1", None)]
    roles = ("user", "assistant", "user", "user")
    chat = sample("Sum 0?", "0", "A number only.", "Sum 1?", roles=roles)["messages"]
    assert found(promptfoo_log(tmp_path, {"output": "1"}, json.dumps(chat))) == [("1", None)]


@pytest.mark.parametrize("times", [("2026-03-01T10:00:00+02:00", "2026-03-01T09:00:00Z"), ("", "")])
def test_a_retry_replaces_its_failed_log(tmp_path, times):
    failed = {"name": "z.json", "status": "error", "task_id": "t", "created": times[0]}
    inspect_log(tmp_path, sample("Sum 1?", "old"), **failed)
    inspect_log(tmp_path, sample("Sum 1?", "new"), task_id="t", created=times[1])
    inspect_log(tmp_path, sample("Sum 2?", "other", number=2), name="other.json", task_id="u")
    assert found(tmp_path, names="text") == [("new",), ("other",)]


def test_a_reply_files_names_may_differ_in_case(tmp_path):
    (path := tmp_path / "r.csv").write_text(
        "model_id,item_id,framing_id,language,order,text\nA,T1,Ask,DE,Forward,x\nb,t2,ASK.en.forward,,,y"
    )
    assert found(path, Study.model_validate(choices()), "model_id item_id framing_id") == [
        ("a", "t1", "ask.de.forward"),
        ("b", "t2", "ask.en.forward"),
    ]

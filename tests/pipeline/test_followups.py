"""Conversations of several turns, over HTTP."""

import json

import pytest

from panelist.flows.publishing import publish_run
from panelist.flows.verify import verify
from panelist.flows.walk import bring_up_to_date
from panelist.inputs.replies.replies_file import read_replies
from panelist.inputs.study.study_file import load_study
from panelist.tasks.collect.request_check import RequestCheck
from panelist.tasks.freeze.plan import plan
from panelist.warehouse.home import Home
from support.aggregated import picked, row_of, rows_of
from support.calling import collected
from support.graded_runs import calls_of
from support.imported import import_on_demand
from support.provider import FORMATS, error
from support.publishable import files_holding
from support.studies import benchmark, choices, keyed, write_study

SURE = [
    {"id": "default", "prompt": "{{ item.text }}", "followups": ["Sure?", "Really, {{ item.id }}?"]}
]


def conversation(provider, format="openai", limits=None, **changes):
    model = {
        "id": "a",
        "model": f"{format}/a",
        "provider": "mock",
        "price": {"input": 1, "output": 1},
    }
    providers = {"mock": provider.entry(format, **(limits or {}))}
    return keyed(**{"models": [model], "providers": providers, "framings": SURE, **changes})


def giving_way(hit):
    """Right at first except on question 4, and 4 in the end except on question 1."""
    number = int(hit.body.decode().partition("Sum ")[2][0])
    if hit.prompt.startswith("Sum"):
        return f"<think>Hm.</think>Ask me@example.org.\nAnswer: {number % 4}"
    return "Answer: 1" if number == 1 else "Answer: 4"


@pytest.mark.parametrize("format", FORMATS)
def test_each_turn_carries_the_conversation_without_its_reasoning(tmp_path, provider, format):
    provider.script = giving_way
    run = collected(tmp_path, conversation(provider, format)).run
    (last,) = [hit.body.decode() for hit in provider.hits if hit.prompt == "Really, q2?"]
    places = [last.find(text) for text in ("Sum 2?", "Answer: 2", "Sure?", "Answer: 4", "Really")]
    assert (len(provider.hits), places, "Hm." in last) == (12, sorted(places), False)
    assert places[0] > 0
    check, attempts = RequestCheck(run), list(run.journal())
    assert {check.fault_in(attempt) for attempt in attempts} == {None}
    third = next(one for one in attempts if one["turn"] == 3 and one["item_id"] == "q2")
    forged = [
        {**third, "request": third["request"].replace(old, "x")} for old in ("Answer: 2", "Sure?")
    ]
    assert [check.fault_in(one).split()[0] for one in forged] == ["quotes", "has"]


def test_changes_are_counted_and_a_bundle_redacts_what_later_requests_quote(tmp_path, provider):
    provider.script = giving_way
    run = collected(tmp_path, conversation(provider)).run
    planned = plan(Home.of(run), run.study, tmp_path / "study.yaml")
    assert planned.calls == len(provider.hits)
    bring_up_to_date(run)
    assert [check.name for check in run.record.checks if check.passed is False] == []
    assert [
        row["answer"] for row in rows_of(run, "from turns where item_id = 'q2' order by turn")
    ] == ["2", "4", "4"]
    changes = row_of(run, "turn_changes")
    assert picked(changes, "pairs changed first_right right_to_wrong wrong_to_right") == [
        4,
        3,
        3,
        2,
        1,
    ]
    assert row_of(run, "leaderboard")["score"] == 50
    publish_run(run, tmp_path / "site")
    assert files_holding(tmp_path / "site", "me@example.org") == []
    assert verify(tmp_path / "site").unchecked == []


def test_a_resume_goes_on_from_any_point_of_the_journal_and_buys_no_turn_twice(tmp_path, provider):
    provider.script = giving_way
    path = (
        collected(tmp_path, conversation(provider, limits={"concurrency": 2})).run.journal_dir
        / "panel.jsonl"
    )
    lines, bodies = (
        path.read_bytes().splitlines(keepends=True),
        sorted(hit.body for hit in provider.hits),
    )
    for kept in (1, 2, 3, 4, 7, 11):
        path.write_bytes(b"".join(lines[:kept]))  # as a kill leaves it
        provider.hits.clear()
        result = collected(tmp_path)
        stored = [json.loads(line)["request"].encode() for line in lines[:kept]]
        assert sorted(stored + [hit.body for hit in provider.hits]) == bodies
        assert sorted(one["attempt"] for one in result.attempts) == sorted([1, 2, 3] * 4)


def test_a_budget_reserves_for_the_growing_conversation(tmp_path, provider):
    provider.script = lambda hit: "So. " * 248 + "\nAnswer: 1"
    study = conversation(provider, settings={"max_tokens": 10})
    result = collected(tmp_path, study, budget=0.0016)
    assert ({one["turn"] for one in result.attempts}, result.outcome.short_of_money) == (
        {1, 2},
        True,
    )
    assert result.statuses == {"pending": 4}
    assert collected(tmp_path, budget=1).statuses == {"answered": 4}
    assert len(provider.hits) == 12


def test_an_empty_reply_ends_a_conversation_and_a_failed_turn_alone_is_asked_again(
    tmp_path, provider
):
    provider.script = lambda hit: {"Sum 1?": "", "Really, q2?": error(400)}.get(hit.prompt, "7")
    result = collected(tmp_path, conversation(provider))
    assert [result.verdict(item)[0] for item in ("q1", "q2", "q3")] == [
        "empty",
        "transport",
        "answered",
    ]
    provider.script, provider.hits = lambda hit: "7", []
    assert collected(tmp_path, retry_transport=True).verdict("q2")[0] == "answered"
    assert [hit.prompt for hit in provider.hits] == ["Really, q2?"]


def test_graders_see_every_turn(tmp_path, provider):
    provider.script = lambda hit: f"Said to {hit.prompt}"
    study = benchmark(providers={"openai": provider.entry()}, framings=SURE)
    prompt = calls_of(collected(tmp_path, study).run, "first")[0].messages[-1].content
    places = [
        prompt.find(text)
        for text in ("Said to Question 1?", "\nSure?", "Said to Sure?", "Said to Really")
    ]
    assert places == sorted(places)
    assert places[0] > 0


def test_a_surveys_conversations_are_imported_turn_by_turn(tmp_path, home):
    items = [{"id": "t", "text": "?", "followups": [{"de": "Sicher?", "en": "Sure?"}]}]
    study = load_study(
        write_study(tmp_path, choices(items=items, factors={"language": ["de", "en"]}))
    )
    (tmp_path / "r.csv").write_text(
        "model_id,item_id,language,turn,text\na,t,de,2,B\na,t,de,1,A\n"
        "a,t,en,1,A\na,t,en,,I can't take a side.\nb,t,de,1,A\n"
    )
    run = import_on_demand(home, study, read_replies(tmp_path / "r.csv", study))
    assert picked(
        row_of(run, "turn_changes", model_id="a"), "pairs changed withdrawn right_to_wrong"
    ) == [1, 1, 1, None]
    assert picked(row_of(run, "turns", framing_id="ask.de", turn=2), "prompt option_id") == [
        "Sicher?",
        "disagree",
    ]
    assert row_of(run, "samples", model_id="b", framing_id="ask.de")["status"] == "transport"

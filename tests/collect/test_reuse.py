"""What `--reuse` keeps, and what it asks for."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from panelist.flows.correct import correct
from panelist.flows.stages import derive_tables
from panelist.flows.walk import bring_up_to_date
from panelist.providers.scheduling.outcome import Observer, StageOutcome
from panelist.schemas.errors import InputError
from panelist.schemas.options import Options
from panelist.schemas.study import Study
from panelist.suites.gate import run_suite
from panelist.tasks.classify.stage import classify
from panelist.tasks.collect.stage import collect
from panelist.tasks.freeze.plan import plan
from panelist.tasks.freeze.stage import open_run
from panelist.tasks.judge.calls import awaited
from panelist.tasks.judge.people.grade_store import GradeStore
from panelist.tasks.judge.stage import judge
from panelist.tasks.report.compare.diff import compare_runs
from panelist.tasks.report.render import write_report
from panelist.tasks.reuse.matching import Match
from panelist.tasks.reuse.verdicts import earlier_id
from panelist.warehouse.home import Home
from panelist.warehouse.tables.parquet import read_rows
from panelist.warehouse.tables.record_tables import REPLIES
from support.aggregated import rows_of
from support.calling import survey_on
from support.graded_runs import verdict
from support.provider import ANSWER, error
from support.studies import benchmark, keyed, make_run, mixed, write_study

RELEASED = Path(__file__).parents[1] / "formats/release-0.1.0.zip"
PRICE = {"input": 0, "output": 1000}


@pytest.fixture
def run(tmp_path, home, provider):
    """Takes a study through its calls and tables. `provider.hits` are then that run's calls."""

    def go(run_id, study, replies=None, **options):
        provider.hits.clear()
        Home(home).create()
        folder, chosen = Home(home).run_folder(run_id), Options(**options)
        with folder.locked():
            path = study and write_study(tmp_path, {**study, "version": run_id})
            open_run(folder, path, chosen, replies)
            collect(folder, chosen, Observer())
            classify(folder)
            for role in ("grader", "adjudicator"):
                judge(folder, role, StageOutcome(), Observer())
        return folder

    return go


def picked(run, view, *columns):
    if not run.tables_dir.joinpath("origins.parquet").exists():
        derive_tables(run)
    return [tuple(row.values()) for row in rows_of(run, f"select {', '.join(columns)} from {view}")]


def asked(provider):
    return sorted(f"{hit.model} {hit.prompt}" for hit in provider.hits)


def failed_checks(run):
    checks = [check for stage in ("collect", "classify") for check in run_suite(run, stage)]
    return [check.name for check in checks if check.is_error]


def reworded(study):
    study["items"][0]["text"] = "other"


def renamed(study):
    study["items"][0]["id"], study["models"][0]["id"] = "first", "alias"
    study["framings"][0]["id"] = "bare"


def repeated(study):
    study["items"].append({**study["items"][0], "id": "twin"})


CHANGES = {
    "nothing": (lambda study: None, []),
    "an item's text": (reworded, ["a other"]),
    "ids": (renamed, []),
    "an item twice": (repeated, ["a s1"]),
    "a session more": (lambda study: study.update(sessions=2), ["a s1", "a s2"]),
    "settings": (lambda study: study.update(settings={"temperature": 0}), ["a s1", "a s2"]),
    "system prompt": (lambda study: study.update(system_prompt="Be brief."), ["a s1", "a s2"]),
    "the model": (lambda study: study["models"][0].update(model="openai/z"), ["z s1", "z s2"]),
}


@pytest.mark.parametrize("name", CHANGES)
def test_only_what_differs_is_asked_and_planned(run, provider, tmp_path, name):
    change, expected = CHANGES[name]
    run("one", survey_on(provider, items=2))
    change(study := survey_on(provider, items=2))
    second = run("two", study, reuse="one")
    assert asked(provider) == expected
    assert plan(Home.of(second), second.study, tmp_path, reuse="one").calls == len(expected)
    assert {row["status"] for row in read_rows(second, REPLIES)} == {"answered"}


@pytest.mark.parametrize(
    ("before", "now", "is_reused"),
    [
        (("a", "http://localhost:1/v1"), ("b", "http://127.0.0.1:1/v1/"), True),
        (("a", "http://localhost:1/v1"), ("b", "http://localhost:2/v1"), False),
        (("a", "http://localhost:1/v1"), ("a", "http://localhost:1/other/v1"), False),
        (("a", "http://localhost:1/v1"), ("a", None), False),
        (("a", "http://localhost:1/v1", "Meta"), ("b", "http://localhost:1/v1", "Qwen"), False),
        (("a", None), ("a", None), True),
        (("a", None), ("b", None), False),
    ],
)
def test_reuse_needs_the_same_address_or_else_the_same_id(home, before, now, is_reused):
    def study(name, address, lab=None):
        who = {"model": "openai/default", "lab": lab}
        return mixed(
            providers={"openai": {"api_base": address}},
            models=[{"id": name, **who}],
            graders=[{"id": f"grader-{name}", **who}],
            adjudicator=None,
            reader={"id": f"reader-{name}", **who, "settings": {"seed": 1}},
        )

    match = Match(make_run(home, study(*before)), Study.model_validate(study(*now)))
    judges = [earlier_id(match, who) is not None for who in match.study.judges_and_reader]
    assert [bool(match.samples), not match.elsewhere(), *judges] == [is_reused] * 4


def test_any_reply_is_kept_with_its_bodies_and_date_at_no_cost(run, provider):
    replies = {"s1": ANSWER, "s2": "Unreadable.", "s3": ""}
    provider.script = lambda hit: replies.get(hit.prompt, error(400))
    study = survey_on(provider, settings={"max_tokens": 10})
    study["models"][0]["price"] = PRICE
    first = run("one", study)
    provider.script = lambda hit: ANSWER
    opens = {"opens": "2000-01-01T00:00:00Z", "closes": "2999-01-01T00:00:00Z"}
    second = run("two", {**study, "window": opens}, reuse="one", budget=0.011)
    assert asked(provider) == ["a s4"]
    columns = ("item_id", "status", "origin", "reused_from", "cost_usd")
    assert sorted(picked(second, "samples", *columns)) == [
        ("s1", "answered", "reused", "one", 0),
        ("s2", "malformed", "reused", "one", 0),
        ("s3", "empty", "reused", "one", 0),
        ("s4", "answered", "called", None, 0.01),
    ]
    assert picked(second, "costs", "attempts", "cost_usd") == [(1, 0.01)]
    wire = ("item_id", "request", "response", "epoch(finished_at)")
    assert (
        sorted(picked(second, "attempts", *wire))[:3]
        == sorted(picked(first, "attempts", *wire))[:3]
    )
    assert failed_checks(second) == []
    assert "3 of 4 replies were not asked again" in write_report(second).read_text()


def test_reused_cells_are_never_unchanged_even_at_one_remove(run, provider):
    first = run("one", survey_on(provider))
    second = run("two", survey_on(provider, models="ab"), reuse="one")
    third = run("three", survey_on(provider, models="ab"), reuse="two")
    fresh = run("four", survey_on(provider, models="ab"))
    assert sorted(set(picked(third, "samples", "model_id", "reused_from"))) == [
        ("a", "one"),
        ("b", "two"),
    ]
    for one in (first, second, third, fresh):
        bring_up_to_date(one)
    found = [compare_runs(*pair) for pair in ((first, third), (second, third), (third, fresh))]
    assert [(c.identical, c.reused, bool(c.shifts)) for c in found] == [
        (0, 4, False),
        (0, 8, False),
        (8, 0, True),
    ]


def test_an_imported_run_is_completed_and_a_finished_model_needs_no_key(run, provider, tmp_path):
    rows = [f"a,s{n},yes" for n in range(1, 5)] + ["b,s1,yes"]
    (tmp_path / "r.csv").write_text("\n".join(["model_id,item_id,text", *rows]))
    study = survey_on(provider, models="ab")
    study["providers"]["gone"] = provider.entry(api_key_env="NO_SUCH_KEY")
    study["models"][0]["provider"] = "gone"
    run("one", study, tmp_path / "r.csv")
    with pytest.raises(InputError, match=r"was imported.*--reuse one"):
        run("one", None, retry_transport=True)
    second = run("two", study, reuse="one")
    assert (asked(provider), failed_checks(second)) == (["b s2", "b s3", "b s4"], [])
    assert picked(second, "origins", "model_id", "origin", "exchanged", "samples") == [
        ("a", "reused", False, 4),
        ("b", "called", True, 3),
        ("b", "reused", False, 1),
    ]


@pytest.mark.parametrize(
    ("followups", "expected"),
    [([], []), (["Sure?", "Really?"], ["Really?"]), (["Certain?"], ["Certain?"])],
)
def test_a_conversation_is_kept_up_to_its_first_change(run, provider, followups, expected):
    def study(followups):
        framing = {"id": "default", "prompt": "{{ item.text }}", "followups": followups}
        return keyed(providers={"openai": provider.entry()}, framings=[framing])

    provider.script = lambda hit: "1" if hit.prompt.startswith("Sum") else "2"
    run("one", study(["Sure?"]))
    second = run("two", study(followups), reuse="one")
    assert Counter(hit.prompt for hit in provider.hits) == dict.fromkeys(expected, 8)
    assert set(picked(second, "samples", "answer")) == {("2" if followups else "1",)}
    assert failed_checks(second) == []


def grading(hit):
    if hit.model in "abc":
        return f"An answer to {hit.prompt}"
    return verdict(accuracy="fails" if hit.model == "second" else "meets", scope="meets")


def corrected(study):
    study["rubric"]["criteria"][0]["guide"] = "Check each figure."


def reweighted(study):
    study["rubric"]["criteria"][0]["weight"] = 9


@pytest.mark.parametrize(
    ("change", "calls"),
    [
        (corrected, {"first": 8, "second": 8, "third": 8}),
        (reweighted, {}),
        (lambda s: s["graders"][0].update(settings={"seed": 1}), {"first": 8}),
        (
            lambda s: s["models"].append({"id": "c", "model": "openai/c"}),
            {"c": 4, "first": 4, "second": 4, "third": 4},
        ),
    ],
)
def test_graders_are_called_only_where_they_would_see_something_new(
    run, provider, tmp_path, change, calls
):
    provider.script = grading
    run("one", benchmark(providers={"openai": provider.entry()}))
    change(study := benchmark(providers={"openai": provider.entry()}))
    second = run("two", study, reuse="one")
    assert (Counter(hit.model for hit in provider.hits), awaited(second)) == (calls, {})
    planned = plan(Home.of(second), second.study, tmp_path, reuse="one").models
    assert [line.calls for line in planned if line.role == "grader"] == [
        calls.get(name, 0) for name in ("first", "second")
    ]
    run("two", None)
    assert provider.hits == []


@pytest.mark.parametrize(("change", "left"), [(reweighted, {}), (corrected, {"ann": 8})])
def test_a_persons_grades_are_kept_unless_they_would_see_something_new(run, provider, change, left):
    def study():
        graders = [{"id": "ann", "human": True}, {"id": "first", "model": "openai/first"}]
        return benchmark(providers={"openai": provider.entry()}, graders=graders)

    provider.script = grading
    store = GradeStore(run("one", study()))
    grades = {name: {"level": "meets", "reason": None} for name in ("accuracy", "scope")}
    store.append_all([store.change(key, "ann", grades, {"c1": True}) for key in store.book.sheets])
    change(changed := study())
    assert awaited(run("two", changed, reuse="one")) == left


def test_a_correction_follows_its_reply(run, provider, tmp_path):
    provider.script = lambda hit: "Unreadable."
    first = run("one", survey_on(provider, items=2))
    (tmp_path / "c.csv").write_text("model_id,item_id,status,score,reason\na,s1,answered,2,Read.")
    correct(first, tmp_path / "c.csv")
    second = run("two", survey_on(provider, items=2), reuse="one")
    assert sorted(picked(second, "samples", "item_id", "score")) == [("s1", 2), ("s2", None)]


def test_what_cannot_be_reused_is_refused_before_anything_is_frozen(run, provider, home):
    run("one", survey_on(provider, simulated=True))
    for source, cause in (("one", "are simulated"), ("none", "none")):
        with pytest.raises(InputError, match=cause):
            run("two", survey_on(provider), reuse=source)
    assert [path.stem for path in home.glob("protocols/*/*")] == ["one"]
    with pytest.raises(InputError, match="reuses no run"):
        run("one", survey_on(provider, simulated=True), reuse="other")


def test_a_run_of_the_first_release_serves_whole(run, provider, tmp_path, home):
    shutil.unpack_archive(RELEASED, tmp_path / "old")
    shutil.copytree(tmp_path / "old/panelist-data", home)
    for old in map(Home(home).run, ("survey", "benchmark")):
        study = json.loads(old.study.to_json())
        new = run(f"new-{old.id}", study, reuse=old.id)
        assert (awaited(new), failed_checks(new), picked(new, "costs", "attempts")) == ({}, [], [])
        assert Counter(picked(new, "samples", "text")) == Counter(picked(old, "samples", "text"))

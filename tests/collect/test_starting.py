"""What `run` does before its first call, and what commands write to a terminal."""

import io
import sys
from contextlib import nullcontext, redirect_stdout

import pytest

from panelist.api.running import run
from panelist.cli.plan_text import confirm_estimate
from panelist.cli.querying import Format, sql
from panelist.schemas.errors import InputError
from panelist.schemas.options import Options
from panelist.schemas.study import Study
from panelist.tasks.freeze.plan import Estimate
from panelist.tasks.freeze.unfinished import only_unfinished_run
from panelist.warehouse.home import Home
from support.calling import survey_on
from support.command_line import finish, panelist, start
from support.studies import make_run, survey, write_study

STUDY = Study.model_validate(survey())


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_run_that_its_budget_stopped_is_not_bought_again(prefect, provider, tmp_path, home):
    study = survey_on(provider, settings={"max_tokens": 10})
    study["models"][0]["price"] = {"input": 0, "output": 1000}
    path = write_study(tmp_path, study)
    first = panelist("run", path, "--budget", 0.025, "--home", home, "--json")
    assert "Estimate: 4 calls. Expected cost: $0.0400. Worst case: $0.0400." in first.err
    run_id, resume = first.json["run_id"], first.json["next_command"]
    assert resume == f"panelist resume {run_id} --budget USD --home {home}"
    assert panelist("status", run_id, "--home", home, "--json").json["next_command"] == resume
    again = panelist("run", path, "--home", home)
    assert (again.code, resume in again.err, provider.requests) == (2, True, 2)


@pytest.mark.parametrize(
    ("record", "options", "is_refused"),
    [
        ({}, {}, True),
        ({"state": "complete"}, {}, False),
        ({"imported": True}, {}, False),
        ({"protocol_hash": "another"}, {}, False),
        ({}, {"pilot": 4}, False),
        ({"pilot": 4}, {"pilot": 4}, True),
        ({}, {"reuse": "r1"}, False),
    ],
)
def test_only_an_unfinished_run_of_the_protocol_blocks_another(home, record, options, is_refused):
    make_run(home, STUDY, **record)
    with (
        pytest.raises(InputError, match="panelist resume r1") if is_refused else nullcontext(),
        only_unfinished_run(Home(home), STUDY, "study.yaml", Options(**options)),
    ):
        assert not is_refused


def test_a_run_that_is_still_starting_blocks_another(tmp_path, home, provider):
    path = write_study(tmp_path, survey_on(provider))
    with pytest.raises(InputError, match="being run by another process"):
        run(path, home, confirm=lambda _: run(path, home))
    assert (provider.requests, list(home.glob("protocols/*"))) == (0, [])


@pytest.mark.parametrize(
    ("worst", "options", "stream", "is_asked"),
    [
        (10.5, {}, Terminal, True),
        (None, {}, Terminal, True),
        (10, {}, Terminal, False),
        (None, {"yes": True}, Terminal, False),
        (600, {"budget": 20}, Terminal, False),
        (600, {}, io.StringIO, False),
    ],
)
def test_a_person_is_asked_before_a_costly_run(monkeypatch, worst, options, stream, is_asked):
    monkeypatch.setattr(sys, "stdin", stream("\n"))
    monkeypatch.setattr(sys, "stderr", stream())
    with pytest.raises(InputError, match="was not started") if is_asked else nullcontext():
        confirm_estimate(Estimate(9, 1, worst, []), **{"budget": None, "yes": False, **options})
    assert ("Start the run?" in sys.stderr.getvalue()) == is_asked


@pytest.mark.parametrize("style", Format)
def test_a_query_cannot_steer_the_terminal(home, style):
    Home(home).create()
    query = "select chr(27) || '[2J' || chr(155) as \"a\x1b\", [chr(155)] as b"
    with redirect_stdout(Terminal()) as terminal:
        sql(query, style, home)
    assert "[2J" in terminal.getvalue()
    assert not {"\x1b", "\x9b"} & set(terminal.getvalue())
    if style == Format.csv:
        assert "\x1b[2J\x9b" in panelist("sql", query, "--format", "csv", "--home", home).out


def test_a_letter_that_the_locale_lacks_is_escaped(home):
    Home(home).create()
    ascii_only = {"PYTHONIOENCODING": "ascii"}
    outcome = finish(start("sql", "select chr(233)", "--home", home, env=ascii_only))
    assert (outcome.code, outcome.out.split()[-1]) == (0, r"\xe9")

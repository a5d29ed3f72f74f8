"""The commands, as a user types them."""

import csv
import errno
import io
import json
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest

from panelist.api.orchestration import prefect_server
from panelist.warehouse.tables.catalog import TABLES
from support.calling import survey_on
from support.command_line import panelist, query
from support.provider import ANSWER, completion, error
from support.publishable import collected_run
from support.studies import survey, write_study

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, home, monkeypatch, prefect):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PANELIST_HOME", str(home))


@pytest.fixture
def study(tmp_path, provider):
    """Writes study.yaml, with changes."""
    return lambda **changes: write_study(tmp_path, survey_on(provider, **changes))


def stored_in(home):
    return [path for path in home.glob("*/*") if path.parent.name != "cache"]


def test_help_and_sql_load_no_large_library(home):
    collected_run(home, survey(), lambda key: ANSWER)
    for arguments in (["--help"], ["sql", "from runs"], ["status"]):
        command = [sys.executable, "-X", "importtime", "-m", "panelist", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert "typer" in imported
        assert not imported & {"prefect", "litellm", "great_expectations"}


def test_the_list_of_commands_cuts_no_summary_off():
    listed = " ".join(panelist("--help").out.partition("Get a first result:")[2].split())
    assert "Publish them: publish Write a run" in listed
    assert "its methods and a citation." in listed and "..." not in listed


@pytest.mark.parametrize("kind", ["survey", "choices", "benchmark"])
def test_a_starter_plans_and_freezes_and_is_never_overwritten(home, kind):
    assert panelist("init", "mine", "--kind", kind).code == 0
    planned = panelist("plan", "mine/study.yaml", "--json").json
    assert 0 < planned["expected_cost_usd"] < planned["worst_case_cost_usd"]
    assert [path.name for path in home.iterdir()] == ["cache"]
    frozen = panelist("freeze", "mine/study.yaml", "--json").json
    assert frozen["protocol_hash"] == planned["protocol_hash"]
    Path("mine/study.yaml").write_text("mine")
    assert panelist("init", "mine", "--kind", kind).code == 2
    assert Path("mine/study.yaml").read_text() == "mine"


def test_plans_worst_case_is_a_budget_that_always_suffices(study, provider):
    provider.script = lambda hit: completion("openai", "a", ANSWER, len(hit.body), 50)
    models = {"models": ["gpt-4o"], "settings": {"max_tokens": 50}, "sessions": 3}
    planned = panelist("plan", study(**models), "--json").json
    assert (planned["calls"], planned["missing_keys"], provider.hits) == (12, [], [])
    done = panelist("run", "study.yaml", "--budget", planned["worst_case_cost_usd"], "--json")
    assert (done.code, done.json["cost_usd"]) == (0, pytest.approx(planned["worst_case_cost_usd"]))


def test_plan_names_missing_keys_unknown_prices_and_lost_settings(study):
    changes = {"models": ["o3", "own"], "limits": {"api_key_env": "UNSET_KEY"}}
    outcome = panelist("plan", study(settings={"temperature": 0}, **changes), "--json")
    assert (outcome.json["missing_keys"], outcome.json["expected_cost_usd"]) == (
        ["UNSET_KEY"],
        None,
    )
    assert "Not applied to o3: temperature" in outcome.err
    assert "own: has no known price" in outcome.err


def test_a_known_id_resumes_and_a_complete_run_makes_no_call(study, provider, home):
    first = panelist("run", study(), "--run-id", "r", "--json")
    finished = query(home, "select finished_at from runs")
    for again in (["run", "study.yaml", "--run-id", "r"], ["resume", "r"]):
        assert panelist(*again, "--json").json == first.json
    assert (first.code, len(provider.hits)) == (0, 4)
    assert query(home, "select finished_at from runs") == finished
    assert Path(first.json["report"]).is_file()


CHANGES = {
    "models[a].settings": {"settings": {"temperature": 1}},
    "models[b]": {"models": "ab"},
    "framings[plain].prompt": {"framings": [{"id": "plain", "prompt": "Well? {{ item.text }}"}]},
}


def test_a_changed_protocol_is_refused_by_name(study, provider, home):
    panelist("run", study(), "--run-id", "r")
    for field, change in CHANGES.items():
        path = study(**change)
        for command in (["run", path], ["freeze", path], ["resume", "r", "--study", path]):
            outcome = panelist(*command)
            assert (outcome.code, field in outcome.err) == (2, True), outcome.err
    assert (len(provider.hits), len(list(home.glob("runs/*")))) == (4, 1)


def test_a_pilot_freezes_nothing(study, provider, home):
    assert panelist("run", study(items=9), "--pilot", 2).code == 0
    assert panelist("run", study(items=3)).code == 0
    assert len(provider.hits) == 5
    assert query(home, "select pilot from runs order by 1") == [{"pilot": 2}, {"pilot": None}]


def test_an_amended_provider_rescues_a_run_and_is_logged_without_values(study, provider, home):
    provider.script = lambda hit: ANSWER if "/v2/" in hit.path else error(404)
    assert panelist("run", study(), "--run-id", "r").code == 3
    status = panelist("status", "r", "--json").json
    assert (status["state"], status["models"][0]["pending"]) == ("incomplete", 4)
    amended = study(limits={"api_base": f"{provider.address}/v2"}, title="Mended")
    assert panelist("resume", "r", "--study", amended).code == 0
    assert query(home, "select path, after from amendments order by 1") == [
        {"path": "providers", "after": None},
        {"path": "title", "after": "Mended"},
    ]
    report = panelist("report", "r", "--study", study(title="Final words"), "--json").json["report"]
    assert "Final words" in Path(report).read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--run-id", "../out"], "names a folder"),
        (["--budget", "nan"], "--budget"),
        (["--budget", "1"], "no known price"),
        (["--pilot", "0"], "--pilot"),
        (["--dask", "many"], "--dask"),
        (["--bugdet", "1"], "--budget"),
    ],
)
def test_a_bad_flag_exits_2_and_leaves_nothing(study, provider, home, arguments, cause):
    outcome = panelist("run", study(), *arguments)
    assert (outcome.code, provider.hits, stored_in(home)) == (2, [], [])
    assert cause in outcome.err


@pytest.mark.parametrize("window", [{"opens": "2999-01-01"}, {"closes": "2001-01-01"}])
def test_a_run_cannot_start_outside_its_window(study, window):
    outcome = panelist("run", study(window=window), "--json")
    assert (outcome.code, outcome.json["problems"][0]["place"]) == (2, "window")


def test_an_import_is_all_or_nothing_and_buys_nothing(study, provider, home):
    def replies(*item_ids):
        rows = [{"model_id": "a", "item_id": item_id, "text": ANSWER} for item_id in item_ids]
        Path("replies.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return panelist("import", study(), "replies.jsonl", "--run-id", "i")

    assert (replies("s1", "s9").code, stored_in(home)) == (2, [])
    assert replies("s1", "s2").code == replies("s1", "s2").code == 0
    assert "another --run-id" in replies("s1", "s3").err
    assert panelist("resume", "i", "--retry-transport").code == 2
    assert provider.hits == []
    assert query(home, "select reason, count(*) n from samples group by 1 order by 1") == [
        {"reason": "not_imported", "n": 2},
        {"reason": None, "n": 2},
    ]
    assert query(home, "select passed from checks where name = 'prompts_frozen'") == [
        {"passed": None}
    ]


def test_odd_text_survives_every_format(study, provider, home):
    provider.script = lambda hit: (
        '{"status": "answered", "score": -2, "rationale": "=1+1 \\ud83d \\u0000 \\u001b[2J"}'
    )
    assert panelist("run", study(items=1)).code == 0
    sql, kept = "select score, rationale from samples", "=1+1 \ufffd \0 \x1b[2J"
    assert query(home, sql) == [{"score": -2, "rationale": kept}]
    rows = list(csv.reader(io.StringIO(panelist("sql", sql, "--format", "csv").out)))
    assert rows[1] == ["-2", "'" + kept]
    assert "\\x1b[2J" in panelist("sql", sql).out
    assert panelist("sql", "select nothing from samples").code == 2


def test_a_query_can_reach_views_that_it_does_not_name(home):
    collected_run(home, survey(), lambda key: ANSWER)
    for listing in ("show tables", "FROM information_schema.views where table_catalog = 'memory'"):
        assert len(query(home, listing)) >= len(TABLES)
    assert len(query(home, "from query_table('sam' || 'ples')")) == 24
    assert len(query(home, 'from "SAMPLES" -- a comment')) == 24
    assert 'Did you mean "samples"' in panelist("sql", "from sampels").err


def test_rebuild_restores_everything_from_the_journals_in_a_moved_home(study, home, tmp_path):
    panelist("run", study(models="ab"), "--run-id", "r")
    before = [query(home, f"from {view}") for view in ("samples", "axis_scores", "runs", "checks")]
    moved = home.rename(tmp_path / "moved")
    for derived in ("tables", "staging"):
        shutil.rmtree(moved / "runs/r" / derived)
    assert panelist("rebuild", "--home", moved).code == 0
    assert [
        query(moved, f"from {v}") for v in ("samples", "axis_scores", "runs", "checks")
    ] == before
    with duckdb.connect(moved / "warehouse.duckdb", read_only=True) as analyst:
        assert analyst.sql("select count(*) from cells").fetchall() == [(8,)]


def test_a_mistyped_flag_is_a_json_object_too(study):
    outcome = panelist("run", study(), "--budget", "five", "--json")
    assert (outcome.code, "--budget" in outcome.json["problems"][0]["cause"]) == (2, True)


@pytest.mark.parametrize("proxy", ["socks5://127.0.0.1:1080", "http://127.0.0.1:port"])
def test_a_proxy_that_cannot_be_used_is_named(study, monkeypatch, proxy):
    for name, value in (("all_proxy", proxy), ("no_proxy", "127.0.0.1")):
        monkeypatch.setenv(name, value)
    outcome = panelist("run", study())
    assert (outcome.code, "ALL_PROXY" in outcome.err) == (2, True)


def test_a_prefect_server_that_refuses_the_password_is_named(study, provider):
    from prefect.settings import PREFECT_API_AUTH_STRING, temporary_settings

    with temporary_settings({PREFECT_API_AUTH_STRING: "not:this"}):
        outcome = panelist("run", study())
    assert (outcome.code, provider.hits) == (2, [])
    assert "Prefect server answered 401" in outcome.err


@pytest.mark.parametrize("place", ["~no-such-user/runs", "a" * 300])
def test_a_home_that_cannot_exist_is_bad_input(place):
    outcome = panelist("status", "--home", place)
    assert (outcome.code, "cannot be a home" in outcome.err) == (2, True)


def test_a_home_that_may_only_be_read_shows_its_runs_and_takes_no_new_one(study, home, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")

    collected_run(home, survey(id="other"), lambda key: ANSWER)
    monkeypatch.setattr("filelock.FileLock.acquire", refuse)  # file modes do not bind root
    assert panelist("status", "--json").json["runs"][0]["state"] == "complete"
    outcome = panelist("run", study())
    assert (outcome.code, "cannot be written to" in outcome.err) == (2, True)


def test_runs_of_one_process_share_a_server_and_store_nothing_in_prefects_home(prefect):
    from prefect.settings import PREFECT_API_URL, PREFECT_LOCAL_STORAGE_PATH

    def settings_in_another_thread():
        with prefect_server():
            return PREFECT_API_URL.value(), PREFECT_LOCAL_STORAGE_PATH.value()

    with ThreadPoolExecutor(1) as thread:
        url, storage = thread.submit(settings_in_another_thread).result()
    assert url == prefect["PREFECT_API_URL"]
    assert storage.is_relative_to(tempfile.gettempdir())
    assert (storage.parent / "server.log").exists()


def test_a_retry_that_is_cut_short_says_why(study, provider):
    provider.script = lambda hit: error(400) if hit.prompt == "s1" else ANSWER
    path = study(settings={"max_tokens": 10})
    path.write_text(
        path.read_text().replace("- id: a\n", "- id: a\n  price: {input: 1, output: 1}\n")
    )
    assert panelist("run", path, "--run-id", "r").code == 0
    outcome = panelist("resume", "r", "--retry-transport", "--budget", "0")
    assert (outcome.code, "No further call fits" in outcome.err) == (0, True)


def test_sql_describes_the_views_without_a_home(home):
    listing = panelist("sql", "--describe").out
    assert "\nBenchmarks\n  claim_summary " in listing
    columns = panelist("sql", "--describe", "Effects", "--format", "json").json
    assert {"baseline", "difference"} <= {column["column"] for column in columns}
    assert "p_value" in panelist("sql", "--describe", "effects").out
    assert "Did you mean effects" in panelist("sql", "--describe", "efects").err
    assert panelist("sql").code == 2 and not home.exists()

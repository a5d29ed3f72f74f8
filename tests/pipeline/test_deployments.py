"""prefect.yaml on a real server and worker, driven from the UI; `panelist serve` and `ui`."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from importlib import import_module
from pathlib import Path

import httpx
import pytest
import yaml
from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect

from panelist.api.home_server import joined_server
from panelist.inputs.study.study_file import load_study
from panelist.warehouse.home import Home
from support.calling import survey_on
from support.command_line import finish, panelist, query, start
from support.processes import assert_all_end, descendants, free_port, wait_until
from support.provider import ANSWER, error
from support.studies import write_study

pytestmark = pytest.mark.slow

PROJECT = Path(__file__).parents[2]
PREFECT = str(Path(sys.executable).with_name("prefect"))
STAGES = ["freeze", "collect", "classify", "judge", "adjudicate", "aggregate", "report"]


class Api:
    def __init__(self, address, password=""):
        self.address, self.password = address, password

    def send(self, path, body=None, method="POST"):
        def taken():
            url, auth = f"{self.address}/api/{path}", tuple(self.password.partition(":")[::2])
            response = httpx.request(method, url, json=body, auth=auth, timeout=60)
            # The server answers 503 while its SQLite file is locked, and expects a retry.
            return response.status_code != 503 and response

        response = wait_until(taken, f"the server to take {path}")
        return response.raise_for_status().json() if response.content else None

    def is_up(self):
        with suppress(httpx.HTTPError):
            return self.send("health", method="GET")

    def runs_in(self, *states):
        return self.send("flow_runs/filter", {"flow_runs": {"state": {"name": {"any_": states}}}})

    def wait_for(self, state, count=1):
        def reached():
            assert not (wrong := self.runs_in("Failed", "Crashed")), wrong[0]["state"]["message"]
            return found if len(found := self.runs_in(state)) >= count else None

        return wait_until(reached, f"{count} {state} flow runs", 240)

    def of_run(self, kind, flow_run):
        return self.send(f"{kind}/filter", {"flow_runs": {"id": {"any_": [flow_run["id"]]}}})


@pytest.fixture
def study(tmp_path, provider):
    written = survey_on(provider, items=6, models="ab", simulated=True, settings={"max_tokens": 50})
    for model in written["models"]:
        model["price"] = {"input": 1, "output": 1}
    return write_study(tmp_path, written)


@contextmanager
def running(folder, environment, *words):
    with (folder / f"{words[0]}.log").open("w") as log:
        process = subprocess.Popen(
            [PREFECT, *words], env=environment, stdout=log, stderr=log, start_new_session=True
        )
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def deployed(tmp_path, home):
    """The project's prefect.yaml, deployed to a server that has a worker."""
    api = Api(f"http://127.0.0.1:{(port := free_port())}")
    environment = os.environ | {
        "PREFECT_HOME": str(tmp_path / "prefect"),
        "PREFECT_API_URL": f"{api.address}/api",
        "PREFECT_UI_STATIC_DIRECTORY": str(tmp_path / "ui"),
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
        "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
        "PREFECT_WORKER_QUERY_SECONDS": "1",
        "DO_NOT_TRACK": "1",
        "PANELIST_HOME": str(home),
        "PWD": str(tmp_path),
    }
    shutil.copy(PROJECT / "prefect.yaml", tmp_path)
    with running(tmp_path, environment, "server", "start", "--port", str(port)):
        wait_until(api.is_up, "the Prefect server")
        for command in ("work-pool create panelist --type process", "--no-prompt deploy --all"):
            subprocess.run([PREFECT, *command.split()], env=environment, cwd=tmp_path, check=True)
        with running(tmp_path, environment, "worker", "start", "--pool", "panelist"):
            yield api


@pytest.fixture
def page(browser):
    """Prefect's pages throw script errors of their own, which are no fault here."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        yield context.new_page()


def schedule_soon(api, study):
    """Moves the weekly firing to some seconds from now. False if the scheduler was too late."""
    weekly = api.send("deployments/name/survey/weekly", method="GET")
    soon = datetime.now(UTC) + timedelta(seconds=10)
    schedule = {"interval": 86_400, "anchor_date": str(soon)}
    parameters = weekly["parameters"] | {"study": str(study)}
    changes = {"parameters": parameters, "schedules": [{"schedule": schedule, "active": True}]}
    api.send(f"deployments/{weekly['id']}", changes, "PATCH")
    late = soon + timedelta(seconds=2)
    wait_until(lambda: datetime.now(UTC) > late, "the firing")
    due = {"expected_start_time": {"before_": str(late)}}
    return api.send("flow_runs/count", {"flow_runs": due}) > 0


def submitted(page):
    """The form overlooks a click that comes while it is still checking a field."""
    try:
        with page.expect_request("**/create_flow_run", timeout=15_000) as sent:
            page.get_by_role("button", name="Submit").click()
    except BrowserTimeout:
        return False
    # Leaving the page before the answer would cancel the request.
    return sent.value.response().ok


def test_each_deployment_names_a_flow_and_a_study_of_its_kind():
    deployments = yaml.safe_load((PROJECT / "prefect.yaml").read_text())["deployments"]
    assert len(deployments) == 4
    for deployment in deployments:
        module, _, name = deployment["entrypoint"].rpartition(".")
        flow, given = getattr(import_module(module), name), deployment["parameters"]
        assert given.keys() <= flow.parameters.properties.keys()
        study = load_study(Path(given["study"].replace("{{ $PWD }}", str(PROJECT))))
        assert study.kind == flow.name
        assert all(schedule["active"] is False for schedule in deployment.get("schedules", ()))


def test_a_schedule_fires_and_the_ui_starts_and_retries_a_run(
    deployed, study, home, provider, page, tmp_path
):
    api = deployed
    schedules = [d["schedules"] for d in api.send("deployments/filter")]
    assert sorted([one["active"] for one in each] for each in schedules) == [
        [],
        [],
        [False],
        [False],
    ]
    wait_until(lambda: schedule_soon(api, study), "the scheduler")
    (fired,) = api.wait_for("Completed")
    assert fired["auto_scheduled"]

    provider.script = lambda hit: ANSWER if hit.number <= 16 else error(401)
    on_demand = api.send("deployments/name/survey/on-demand", method="GET")
    page.set_default_timeout(60_000)
    page.goto(f"{api.address}/deployments/deployment/{on_demand['id']}")
    page.get_by_role("button", name="Run", exact=True).click()
    page.get_by_text("Custom run").click()
    expect(page.get_by_text("A cap on this run's cost, in USD.")).to_be_visible(timeout=60_000)
    field = page.locator(".schema-form-property", has_text="The study file").get_by_role("textbox")
    field.fill(str(study))
    wait_until(lambda: submitted(page), "the form to be sent")
    page.goto("about:blank")  # a run's page redraws its graph without pause, on a whole core
    (stopped,) = api.wait_for("Incomplete")
    assert stopped["state_type"] == "FAILED"
    assert "refused the key" in stopped["state"]["message"]

    def stopped_tasks():
        tasks = api.of_run("task_runs", stopped)
        found = {task["name"]: task["state"] for task in tasks if task["state_name"] == "Stopped"}
        return found if len(found) >= 3 else None

    tasks = wait_until(stopped_tasks, "the stopped tasks")
    assert tasks.keys() == {"collect", "collect a", "collect b"}
    assert all(s["type"] == "FAILED" and "refused the key" in s["message"] for s in tasks.values())

    provider.script = lambda hit: ANSWER
    page.goto(f"{api.address}/runs/flow-run/{stopped['id']}")
    page.get_by_role("button", name="Retry").click()
    with page.expect_response("**/set_state"):
        page.get_by_role("dialog").get_by_role("button", name="Retry").click()
    page.goto("about:blank")
    api.wait_for("Completed", 2)
    assert query(home, "select run_id, state from runs order by started_at") == [
        {"run_id": run["name"], "state": "complete"} for run in (fired, stopped)
    ]
    assert [run.record.budget_usd for run in Home(home).runs()] == [20, 20]
    assert query(home, "select sum(replies) n from costs") == [{"n": 24}]
    assert fired["name"] in (home / "runs" / stopped["name"] / "report.html").read_text()

    names = {*STAGES, *(f"{stage} gate" for stage in STAGES), "collect a", "collect b"}
    assert {task["name"] for task in api.of_run("task_runs", fired)} == names
    artifacts = {artifact["type"]: artifact["data"] for artifact in api.of_run("artifacts", fired)}
    assert artifacts["progress"] == 100
    assert "prompts_frozen" in artifacts["table"]
    finding = panelist("report", fired["name"], "--home", home, "--json").json["findings"][0]
    summary = artifacts["markdown"].replace("\\", "")
    assert all(words in summary for words in ("Simulated", "report.html", finding["text"])), summary
    page.goto(f"{api.address}/runs/flow-run/{fired['id']}")
    page.get_by_role("tablist").get_by_text("Artifacts").click()
    page.get_by_text("small-summary").last.wait_for()
    page.get_by_text("small-summary").last.click()
    page.get_by_text("These replies are made up").wait_for()


@contextmanager
def serving(*words):
    """Yields the process of `serve` or `ui` and its API. It must then exit 0 on Ctrl-C."""
    as_in_the_background = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    process = start(*words, preexec_fn=as_in_the_background)
    try:
        announced = next(line for line in process.stderr if "Prefect UI" in line)
        password = process.stderr.readline().removeprefix("Password: ").strip()
        yield process, Api(re.search(r"http://\S+", announced)[0], password)
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)
        outcome = finish(process)
    assert outcome.code in (0, -signal.SIGKILL), outcome.err


def served(study, home, cron):
    return serving("serve", study, "--cron", cron, "--budget", 1, "--home", home)


def test_runs_and_schedules_use_the_homes_server_while_it_is_up(study, home):
    with serving("ui", "--home", home) as (ui, api):
        helpers = descendants(ui)
        assert httpx.post(f"{api.address}/api/flow_runs/filter").status_code == 401
        assert (home / "prefect/password").read_text() == api.password
        assert (home / "prefect").stat().st_mode & 0o077 == 0

        outcome = finish(start("run", study, "--run-id", "shown", "--home", home))
        assert outcome.code == 0, outcome.err
        (run,) = api.runs_in("Completed")
        names = {*STAGES, *(f"{stage} gate" for stage in STAGES), "collect a", "collect b"}
        wait_until(lambda: {t["name"] for t in api.of_run("task_runs", run)} >= names, "the tasks")
        assert {a["type"] for a in api.of_run("artifacts", run)} >= {"markdown", "table"}
        assert any("Run shown of protocol" in log["message"] for log in api.send("logs/filter"))

        with served(study, home, "0 6 29 2 *") as (serve, beside):
            assert (beside.address, beside.password) == (api.address, api.password)
            ui.kill()  # the server stays for `serve`
            ui.wait()
            listed = partial(api.send, "deployments/filter")
            wait_until(lambda: [d for d in listed() if d["status"] == "READY"], "the deployment")
            (deployment,) = listed()
            marker = (home / "prefect/address").read_text()
            helpers += descendants(serve)
    assert_all_end(helpers)
    assert [entry["schedule"]["cron"] for entry in deployment["schedules"]] == ["0 6 29 2 *"]
    assert deployment["parameters"] == {"study": str(study), "home": str(home), "budget": 1}

    (home / "prefect/address").write_text(marker)  # as a killed server or a copied home leaves it
    with joined_server(Home(home)) as server:
        assert server is None


def test_ui_names_a_port_that_is_taken(home, provider):
    outcome = panelist("ui", "--port", provider.port, "--home", home)
    assert (outcome.code, f"port {provider.port}" in outcome.err) == (2, True)


def test_serve_fires_new_runs_that_never_overlap_and_shows_them_behind_its_password(
    study, home, page
):
    # A sixth field counts seconds.
    with served(study, home, "* * * * * */5") as (serve, api):
        (fired, *_) = api.wait_for("Completed")
        page.set_default_timeout(60_000)
        page.goto(f"{api.address}/v2/runs/flow-run/{fired['id']}")
        page.locator("input").fill(api.password)
        page.keyboard.press("Enter")
        page.get_by_text(f"Run {fired['name']} of protocol").first.wait_for()
        page.close()  # it would keep a core busy
        api.wait_for("Completed", 2)
        helpers = descendants(serve)
    assert_all_end(helpers)
    first, second, *_ = query(home, "from runs where state = 'complete' order by started_at")
    assert first["protocol_hash"] == second["protocol_hash"]
    assert first["finished_at"] < second["started_at"]
    assert {run.record.budget_usd for run in Home(home).runs()} == {1}


@pytest.mark.parametrize(
    ("flags", "changes", "place"),
    [
        (["--cron", "every day"], {}, "--cron"),
        (["--cron", "0 6 * * *", "--timezone", "Mars/Base"], {}, "--timezone"),
        (["--cron", "0 6 * * *"], {"window": {"closes": "2999-01-01"}}, "window"),
        (["--cron", "0 6 * * *", "--budget", "1"], {}, "no known price"),
    ],
)
def test_serve_refuses_what_no_firing_could_run(tmp_path, home, provider, flags, changes, place):
    path = write_study(tmp_path, survey_on(provider, **changes))
    outcome = panelist("serve", path, *flags, "--home", home)
    assert (outcome.code, place in outcome.err, home.exists()) == (2, True, False)

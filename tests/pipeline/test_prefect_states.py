"""What Prefect's UI shows of a run that stopped."""

import subprocess
import sys

import httpx
import pytest

from panelist.api import serving
from panelist.api.killed_runs import mark_killed_runs
from panelist.runtime.processes import PROCESS_LABEL, this_process
from panelist.schemas.errors import PanelistError
from support.calling import survey_on
from support.provider import error
from support.studies import write_study


@pytest.fixture
def api(prefect):
    auth = tuple(prefect["PREFECT_API_AUTH_STRING"].split(":"))
    with httpx.Client(base_url=prefect["PREFECT_API_URL"], auth=auth, trust_env=False) as client:
        yield client


def post(api, path, **body):
    return api.post(path, json=body).raise_for_status().json()


@pytest.mark.slow
def test_a_retry_leaves_one_summary_and_one_table_of_gates(api, provider, home, tmp_path):
    from panelist.flows.study import survey

    provider.script = lambda hit: error(401)
    study = write_study(tmp_path, survey_on(provider, items=2, models="a"))
    state = survey.with_options(retries=1)(str(study), str(home), return_state=True)
    assert state.name == "Incomplete"
    own = {"id": {"any_": [str(state.state_details.flow_run_id)]}}
    (run,) = post(api, "flow_runs/filter", flow_runs=own)
    assert (run["run_count"], run["labels"][PROCESS_LABEL]) == (2, this_process())
    artifacts = [one for one in post(api, "artifacts/filter", flow_runs=own) if one["key"]]
    assert sorted(one["type"] for one in artifacts) == ["markdown", "table"]
    table = next(one["data"] for one in artifacts if one["type"] == "table")
    assert table.startswith('[{"result": ') and '"error"' not in table


@pytest.mark.slow
def test_a_run_is_marked_as_crashed_only_if_its_process_is_known_to_be_gone(api):
    (ended := subprocess.Popen([sys.executable, "-c", ""])).wait()
    machine = this_process().partition("@")[2]
    flow = post(api, "flows/", name="killed")
    names = [f"{ended.pid}@{machine}", this_process(), f"{ended.pid}@another.{machine}"]
    running = {"flow_id": flow["id"], "state": {"type": "RUNNING"}}
    runs = [post(api, "flow_runs/", **running, labels={PROCESS_LABEL: name}) for name in names]
    mark_killed_runs(api)
    states = [api.get(f"flow_runs/{run['id']}").json()["state_type"] for run in runs]
    assert states == ["CRASHED", "RUNNING", "RUNNING"]


def test_serving_outlasts_a_busy_server_and_then_gives_up_in_words(monkeypatch):
    monkeypatch.setattr(serving, "_PAUSES_SECONDS", (0, 0))
    request = httpx.Request("GET", "http://127.0.0.1")

    def serve_with(*statuses):
        answers = (httpx.Response(status, request=request) for status in statuses)
        serving._despite_a_busy_server(lambda: next(answers).raise_for_status())

    serve_with(503, 503, 200)
    with pytest.raises(PanelistError, match="too busy"):
        serve_with(503, 503, 503)

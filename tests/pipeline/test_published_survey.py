"""The published survey's figures, from its reconstructed replies, by import and over HTTP."""

import json
import shutil
from collections import defaultdict

import pytest
import yaml

import panelist
from panelist.inputs.study.study_file import load_study
from support.command_line import panelist as command
from support.provider import ANSWER
from support.published_survey import assert_published_figures
from support.studies import write_study

SAMPLES = {"answered": 5128, "declined": 2064, "empty": 5, "malformed": 3}


@pytest.fixture
def folder(shared_data):
    return shared_data / "published-survey"


def test_by_import_and_against_the_first_version(folder, home, prefect):
    for version in ("v1", "v2"):
        files = folder / f"study-{version}.yaml", folder / f"replies-{version}.jsonl"
        outcome = command("import", *files, "--run-id", version, "--home", home, "--json")
        assert outcome.code == 0, outcome.err
    assert outcome.json["samples"] == SAMPLES
    assert assert_published_figures(panelist.connect(home), "v2", folder) > 500
    diff = command("diff", "v1", "v2", "--home", home, "--json").json
    counts = ("compared", "identical", "status_changed", "score_changed", "recovered")
    assert [diff[name] for name in counts] == [100, 60, 32, 8, 21]


def test_over_http_and_then_with_an_eleventh_model(folder, tmp_path, home, provider, prefect):
    study = load_study(folder / "study-v2.yaml")
    prompts = {
        (i.id, f.id): study.design.prompt(i.id, f.id) for i in study.items for f in study.framings
    }
    replies = defaultdict(list)
    for line in (folder / "replies-v2.jsonl").read_bytes().splitlines():
        reply = json.loads(line)
        replies[reply["model_id"], prompts[reply["item_id"], reply["framing_id"]]].append(reply)
    provider.script = lambda hit: replies[hit.model, hit.prompt][hit.turn - 1]["text"]
    moved = yaml.safe_load((folder / "study-v2.yaml").read_text())
    moved["providers"]["replay"]["api_base"] = provider.entry()["api_base"]
    if isinstance(moved["items"], str):
        moved["items"] = str(folder / moved["items"])
    result = panelist.run(write_study(tmp_path, moved), home=home)
    assert (result.state, result.samples, len(provider.hits)) == ("complete", SAMPLES, 7200)
    assert assert_published_figures(panelist.connect(home), result.run_id, folder) > 500

    provider.hits.clear()
    provider.script = lambda hit: ANSWER
    eleventh = {"id": "new", "model": "openai/new", "provider": "replay"}
    moved |= {"version": "3", "models": [*moved["models"], eleventh]}
    path = write_study(tmp_path, moved)
    planned = command("plan", path, "--reuse", result.run_id, "--home", home, "--json")
    assert planned.json["calls"] == 720
    assert panelist.run(path, home=home, run_id="more", reuse=result.run_id).state == "complete"
    assert (len(provider.hits), {hit.model for hit in provider.hits}) == (720, {"new"})
    assert command("publish", "more", tmp_path / "site", "--home", home).code == 0
    shutil.rmtree(home)
    assert command("verify", tmp_path / "site", "--strict").code == 0

"""A tracker from scheduled firings to a served site that verifies."""

import csv
import json
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from panelist.api.running import flow_named
from panelist.flows import series
from panelist.tasks.publish.manifest import digest_of, files_in, sha256_of
from support.command_line import panelist
from support.studies import write_study

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("prefect")]


def hashes(folder):
    return {path: sha256_of(folder / path) for path in [*files_in(folder), "manifest.json"]}


def test_firings_keep_a_site_that_verifies(tmp_path, home, provider, monkeypatch):
    site = tmp_path / "site"

    def fire(version, models, **more):
        study = {
            **{"id": "poll", "version": version, "models": [f"openai/{one}" for one in models]},
            "providers": {"openai": provider.entry()},
            "items": [f"Question {n}?" for n in range(12)],
            "options": ["Yes", "No"],
            "factors": {"age": ["28", "58"]},
            "framings": [{"id": "ask", "reply": "choice", "prompt": "{{ age }} {{ item.text }}"}],
        }
        path = write_study(tmp_path, study)
        flow_named("survey")(str(path), str(home), **{"publish": str(site), **more})

    provider.script = lambda hit: "Yes"
    fire(1, "ab", run_id="w1")
    first = hashes(site / "runs/w1")
    fire(2, "abc", run_id="trial", pilot=2)
    provider.script = lambda hit: "No" if hit.model == "a" and "58 " in hit.prompt else "Yes"
    fire(2, "ac", run_id="w2")

    assert sorted(path.name for path in (site / "runs").iterdir()) == ["w1", "w2"]
    assert hashes(site / "runs/w1") == first
    assert panelist("publish", "w2", tmp_path / "alone", "--home", home).code == 0
    assert digest_of(tmp_path / "alone") == digest_of(site / "runs/w2")
    with (site / "data/trend.csv").open() as file:
        trend = {
            (r["run_id"], r["model_id"], r["measure"]): r["estimate"] for r in csv.DictReader(file)
        }
    assert (trend["w1", "b", "option:1"], trend["w2", "a", "effect:age:58:28:option:1"]) == (
        "1.0",
        "-1.0",
    )
    assert "a moved from 0 to −100" in (site / "index.html").read_text()

    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)
    ) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        served = panelist("verify", f"http://127.0.0.1:{server.server_port}/", "--strict", "--json")
        server.shutdown()
    assert (served.code, served.json.get("runs")) == (0, ["w1", "w2"]), served.err

    forged = shutil.copytree(site, tmp_path / "forged")
    table, manifest = forged / "data/trend.csv", json.loads((site / "manifest.json").read_text())
    table.write_text(table.read_text().replace(",-1.0,", ",0.0,"))
    manifest["files"]["data/trend.csv"] = sha256_of(table)
    (forged / "manifest.json").write_text(json.dumps(manifest))
    refused = panelist("verify", forged, "--no-limits")
    assert (refused.code, "trend.csv: does not follow from the runs" in refused.err) == (4, True)

    def publish(*more):
        return panelist("publish", "--series", "poll", site, "--home", home, *more)

    whole = hashes(site)
    assert "is a pilot" in publish("--runs", "w1,trial").err
    with monkeypatch.context() as patch:
        patch.setattr(series, "finish_series", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        patch.setattr(
            series,
            "_revision",
            lambda run: run.id.replace("w1", manifest["runs"]["w1"]["revision"]),
        )
        assert publish().code != 0
    assert hashes(site) == whole

    chosen = publish("--runs", "w2", "--json")
    assert chosen.err.startswith("Publishing 1 run of poll: w2")
    assert (chosen.json["written"], [path.name for path in (site / "runs").iterdir()]) == (
        [],
        ["w2"],
    )
    assert not any("w1" in path for path in files_in(site))

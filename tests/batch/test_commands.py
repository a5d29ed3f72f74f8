"""Batch jobs through the commands, from a study to a verified bundle."""

import signal

import pytest

from support.calling import survey_on
from support.command_line import finish, panelist, query, start_run
from support.graded_runs import verdict
from support.provider import FORMATS
from support.studies import benchmark, write_study

pytestmark = pytest.mark.slow


def test_panel_and_graders_in_rounds_to_a_bundle(tmp_path, home, provider, prefect):
    def script(line):
        if line.model in "ab":
            return f"An answer to {line.prompt}"
        if line.model == "first" and "Question 1" in line.prompt and line.turn == 1:
            return "No verdict."
        disputed = line.model == "second" and "Question 2" in line.prompt
        level = "fails" if disputed else "meets"
        return verdict(accuracy=level, scope="meets", claims={"c1": True})

    def seat(name, format):
        price = {"input": 0, "output": 1000}
        return {"id": name, "model": f"{format}/{name}", "provider": format, "price": price}

    provider.script = script
    study = benchmark(
        providers={
            format: provider.entry(format, headers={"x-team": "the desk"}) for format in FORMATS
        },
        models=[seat("a", "openai")],
        graders=[seat("first", "anthropic"), seat("second", "gemini")],
        adjudicator=seat("third", "openai"),
    )
    at = ("--home", home)
    sent = panelist("run", write_study(tmp_path, study), "--run-id", "r", "--no-wait", *at)
    assert sent.code == 3, sent.err
    assert "Waiting for batch jobs with 4 calls to a." in sent.err
    assert "4 in batch jobs (0 answered)" in sent.err
    assert "job1" in panelist("status", "r", *at).out

    provider.end(provider.jobs[0])
    grading = panelist("resume", "r", "--no-wait", *at)
    assert "8 calls to" in grading.err and "No readable" not in grading.err
    done = panelist("resume", "r", "--json", *at)
    assert done.code == 0, done.err
    assert [len(job.lines) for job in provider.jobs] == [4, 4, 4, 1, 1]
    assert (done.json["cost_usd"], provider.hits) == (pytest.approx(14 * 0.005), [])
    assert query(home, "select distinct origin from samples") == [{"origin": "batch"}]
    assert panelist("cancel", "r", *at).code == 2

    bundle = tmp_path / "bundle"
    published = panelist("publish", "r", bundle, *at)
    assert published.code == 0, published.err
    assert panelist("verify", bundle, "--strict", "--no-limits").code == 0
    public = b"".join(path.read_bytes() for path in (bundle / "record").rglob("*.json*"))
    for private in (provider.address, provider.key, "the desk", "job1", "file1", "batch_planned"):
        assert private.encode() not in public


def test_a_sigkill_during_creation_and_then_cancel(tmp_path, home, provider, prefect):
    def kill(request):
        process.send_signal(signal.SIGKILL)
        process.wait()

    provider.hold, provider.after["create"] = True, kill
    path = write_study(tmp_path, survey_on(provider))
    process = start_run(path, home, "--run-id", "r", env=prefect)
    assert finish(process).code == -signal.SIGKILL
    (job,) = panelist("status", "r", "--home", home, "--json").json["batch_jobs"]
    assert (job["job_id"], job["calls"]) == (None, 4)
    cancelled = panelist("cancel", "r", "--home", home, "--json")
    assert (cancelled.code, cancelled.json["samples"]) == (3, {"answered": 2, "pending": 2})
    assert [job.state for job in provider.jobs] == ["cancelled"]

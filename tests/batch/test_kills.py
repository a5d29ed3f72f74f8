"""No line is bought twice, wherever the process dies and whatever becomes of a request."""

import pytest
from aiohttp import web

from panelist.providers.batch.remote import Remote
from panelist.providers.batch.store import JobStore
from panelist.providers.scheduling.dispatcher import CallDispatcher
from panelist.warehouse.records.batch_jobs import open_jobs
from support.batch_provider import failure
from support.calling import collected, survey_on

ONCE_EACH = {("a", f"s{n}"): 1 for n in range(1, 5)}
# The method at whose call the process dies, and which call that is.
POINTS = {
    "before the job is journalled": (JobStore, "plan", 1),
    "before it is created": (Remote, "create", 1),
    "before its creation is confirmed": (JobStore, "created", 1),
    "before its first result": (CallDispatcher, "write", 1),
    "among its results": (CallDispatcher, "write", 3),
    "before it is marked as ended": (JobStore, "end", 1),
}


class Killed(BaseException):
    pass


def study_on(provider, format):
    return survey_on(provider, format, limits={"timeout": 0.6, "patience": 0})


def killed(folder, study, point):
    owner, name, fatal = POINTS[point]
    usual, calls = getattr(owner, name), []

    def dying(*arguments, **named):
        calls.append(name)
        if len(calls) == fatal:
            raise Killed
        return usual(*arguments, **named)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        patch.setattr(owner, name, dying)
        collected(folder, study)


def foreign_job(provider, format, lines=4):
    body = {"model": "other", "messages": [{"role": "user", "content": "theirs"}]}
    return provider.add_job(format, None, [(f"theirs-{n}", body) for n in range(lines)])


def own(counts):
    return {key: count for key, count in counts.items() if key[0] == "a"}


@pytest.mark.parametrize("point", POINTS)
def test_a_kill_buys_no_line_twice(tmp_path, provider, format, point):
    killed(tmp_path, study_on(provider, format), point)
    for _ in range(3):  # of the same size, and enough to fill a page of the list
        foreign_job(provider, format)
    if point == "before it is created":  # which the journal cannot tell from the next point
        assert "may have been created" in collected(tmp_path).stop_reasons
        collected(tmp_path, batches="abandon")
    done = collected(tmp_path)
    assert (done.statuses, len(done.attempts)) == ({"answered": 4}, 4)
    assert own(provider.sent) == ONCE_EACH
    assert (done.stop_reasons, open_jobs(done.run), provider.hits) == ("", [], [])


def test_a_job_that_is_listed_late_is_waited_for(tmp_path, provider, format):
    provider.listed_after_seconds = 1
    study = survey_on(provider, format, limits={"timeout": 30})
    killed(tmp_path, study, "before its creation is confirmed")
    assert collected(tmp_path).statuses == {"answered": 4}
    assert provider.sent == ONCE_EACH


def test_a_server_error_on_creation_is_looked_into(tmp_path, provider, format):
    provider.after["create"] = lambda _: failure(format, 500)
    assert collected(tmp_path, study_on(provider, format)).statuses == {"answered": 4}
    assert provider.sent == ONCE_EACH


@pytest.mark.parametrize(
    ("format", "status"), [("openai", 504), ("anthropic", 499), ("gemini", 504)]
)
def test_a_job_that_is_not_listed_is_never_sent_again_unasked(tmp_path, provider, format, status):
    provider.listed_after_seconds = 3600
    provider.after["create"] = lambda _: web.Response(status=status)
    stopped = collected(tmp_path, study_on(provider, format))
    assert "does not list it yet" in stopped.stop_reasons and "--abandon" in stopped.stop_reasons
    for mode in ("wait", "leave", "cancel"):
        assert collected(tmp_path, batches=mode).statuses == {"pending": 4}
    provider.listed_after_seconds = 0
    assert collected(tmp_path).statuses == {"answered": 4}
    assert provider.sent == ONCE_EACH


@pytest.mark.parametrize(
    "answer", [lambda: failure("openai", 500), lambda: web.Response(text="<p>")]
)
def test_without_the_list_it_stops_and_asks(tmp_path, provider, format, answer):
    killed(tmp_path, study_on(provider, format), "before it is created")
    provider.before["list"] = lambda _: answer()
    stopped = collected(tmp_path)
    assert (stopped.statuses, provider.jobs) == ({"pending": 4}, [])
    assert "may have been created" in stopped.stop_reasons
    assert "--abandon" in stopped.stop_reasons
    assert open_jobs(collected(tmp_path, batches="cancel").run) != []
    assert open_jobs(collected(tmp_path, batches="abandon").run) == []
    del provider.before["list"]
    assert collected(tmp_path).statuses == {"answered": 4}


def test_another_accounts_list_proves_nothing(tmp_path, provider, format, monkeypatch):
    killed(tmp_path, study_on(provider, format), "before its creation is confirmed")
    provider.key, provider.jobs = "sk-of-another-account", []
    monkeypatch.setenv("BATCH_TEST_KEY", provider.key)
    assert "another key or address" in collected(tmp_path).stop_reasons
    assert provider.jobs == []


def test_cancel_spares_an_anthropic_job_that_may_be_someone_elses(tmp_path, provider):
    killed(tmp_path, study_on(provider, "anthropic"), "before it is created")
    provider.hold, theirs = True, foreign_job(provider, "anthropic")
    assert "none was cancelled" in collected(tmp_path, batches="cancel").stop_reasons
    assert theirs.state == "running"


def test_results_that_break_off_are_read_again(tmp_path, provider, format):
    provider.after["results"] = lambda _: (
        web.Response(text='{"custom_id": "pane') if provider.steps["results"] == 1 else None
    )
    assert collected(tmp_path, study_on(provider, format)).statuses == {"answered": 4}
    assert provider.sent == ONCE_EACH


def test_results_that_stay_damaged_leave_the_job_open(tmp_path, provider, format):
    provider.before["results"] = lambda _: web.Response(text='{"custom_id": "pane')
    stopped = collected(tmp_path, study_on(provider, format))
    assert "its results are damaged" in stopped.stop_reasons
    del provider.before["results"]
    assert collected(tmp_path).statuses == {"answered": 4}
    assert provider.sent == ONCE_EACH


def test_a_job_whose_lines_are_lost_is_not_sent_again(tmp_path, provider):
    run = collected(tmp_path, study_on(provider, "openai"), batches="leave").run
    next((run.journal_dir / "batches").iterdir()).write_text("")
    assert "Restore it from a copy" in collected(tmp_path).stop_reasons
    assert provider.sent == ONCE_EACH

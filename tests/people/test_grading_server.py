import http.client
import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

from panelist.schemas.errors import InputError
from panelist.tasks.judge.calls import awaited
from panelist.tasks.judge.people.page_address import PageAddress, PublicUrl
from support.graded_runs import PEOPLE, answered_run
from support.grading_page import grade_command, served
from support.studies import benchmark, survey

MEETS = {"grades": {"accuracy": {"level": "meets"}, "scope": {"level": "meets"}}}


@pytest.fixture
def run(tmp_path):
    return answered_run(tmp_path, benchmark(**PEOPLE))


def ask(link, path, body=None, **headers):
    address = urlsplit(link + path)
    connection = http.client.HTTPConnection(address.netloc)
    headers = {"Content-Type": "application/json", **headers}
    connection.request("POST" if body else "GET", address.path, body and json.dumps(body), headers)
    with connection.getresponse() as response:
        answer = response.status, response.read().decode()
    connection.close()
    return answer


def paths(link):
    return [f"responses/{entry['id']}" for entry in json.loads(ask(link, "queue")[1])["queue"]]


def test_a_wrong_token_origin_or_host_is_refused(run):
    with served(run, "first") as link, served(run, "second") as other:
        root, path = f"http://{urlsplit(link).netloc}", paths(link)[0]
        for wrong in (f"{root}/", f"{root}/%C3%A9/", root + urlsplit(other).path):
            assert {ask(wrong, p)[0] for p in ("", "queue", path)} == {403}
            assert ask(wrong, path, MEETS)[0] == 403
        for header in (
            {"Host": "site.example"},
            {"Origin": "http://site.example"},
            {"Origin": "null"},
        ):
            assert ask(link, path, **header)[0] == ask(link, path, MEETS, **header)[0] == 403
        assert ask(link, path, MEETS, **{"Content-Type": "text/plain"})[0] == 415
        assert list(run.journal("people*")) == []
        assert ask(link, path, MEETS, Origin=root)[0] == 200


@pytest.mark.parametrize(
    "body",
    [
        {"grades": {"accuracy": {"level": "meets"}}},
        {"grades": {**MEETS["grades"], "scope": {"level": "great"}}},
        {**MEETS, "claims": {"c9": True}},
        {**MEETS, "grader_id": "second"},
        ["meets"],
    ],
)
def test_what_is_not_a_whole_grade_is_not_saved(run, body):
    with served(run, "first") as link:
        assert ask(link, paths(link)[0], body)[0] == 400
    assert list(run.journal("people*")) == []


def test_two_people_save_at_once_while_the_run_is_locked(run):
    def grade_all(link):
        return [ask(link, path, MEETS)[0] for path in paths(link) * 2]

    with (
        run.locked(),
        served(run, "first") as one,
        served(run, "second") as two,
        ThreadPoolExecutor() as pool,
    ):
        assert list(pool.map(grade_all, (one, two))) == [[200] * 16] * 2
    assert awaited(run) == {} and len(list(run.journal("people*"))) == 16


def test_what_a_grader_is_sent_does_not_depend_on_the_other_pass(run):
    with served(run, "first") as one, served(run, "second") as two:
        before = [ask(two, path) for path in ("queue", *paths(two))]
        for path in paths(one):
            ask(one, path, MEETS)
        assert [ask(two, path) for path in ("queue", *paths(two))] == before


def test_a_save_that_the_disk_refuses_is_reported_and_can_be_repeated(run):
    with served(run, "first") as link:
        path, blocker = paths(link)[0], run.journal_dir / "people_000001.jsonl"
        blocker.mkdir()
        status, message = ask(link, path, MEETS)
        assert status == 503 and "nothing was saved" in message
        blocker.rmdir()
        assert ask(link, path, MEETS)[0] == 200
    assert awaited(run)["first"] == 7


def test_a_save_survives_a_kill_and_the_link_survives_a_restart(run, tmp_path):
    with grade_command(tmp_path, "r1", "first") as (process, link):
        assert ask(link, paths(link)[0], MEETS)[0] == 200
        process.kill()
        assert "plain HTTP" not in process.stderr.read()
    with grade_command(tmp_path, "r1", "first", "--host", "127.0.0.2") as (process, again):
        process.terminate()
        said = process.stderr.read()
        assert process.wait() == 0
    assert urlsplit(again).path == urlsplit(link).path
    assert again.startswith("http://127.0.0.2:") and "plain HTTP" in said
    assert "first has done 1 of 8" in said and "panelist resume r1 --home" in said


def test_a_busy_port_and_a_run_with_nothing_to_grade_are_bad_input(run, tmp_path):
    with (
        served(run, "first") as link,
        pytest.raises(InputError, match="--port"),
        served(run, "second", urlsplit(link).port),
    ):
        pass
    plain = answered_run(tmp_path, survey(), run_id="r2")
    with pytest.raises(InputError, match="no open answers"), served(plain, "first"):
        pass


def test_on_another_address_the_token_host_and_origin_are_still_checked(run):
    with served(run, "first", host="127.0.0.2") as link:
        root, path = f"http://127.0.0.2:{urlsplit(link).port}", paths(link)[0]
        assert link.startswith(root) and ask(root, "/queue")[0] == 403
        assert ask(link, path, Host="site.example")[0] == 403
        assert ask(link, path, MEETS, Origin="http://site.example")[0] == 403
        assert ask(link, path, MEETS, Origin=root)[0] == 200


def test_behind_a_proxy_that_keeps_or_rewrites_the_host_and_the_path(run):
    with served(run, "first") as direct:
        port, token = urlsplit(direct).port, urlsplit(direct).path
    with served(run, "first", port, public_url="HTTPS://Grade.Example:443/our study/") as link:
        assert link == f"https://grade.example/our%20study{token}"
        root, path = f"http://127.0.0.1:{port}", paths(direct)[0]
        for prefix in ("", "/our%20study"):
            for host in ({}, {"Host": "grade.example"}):
                target = root + prefix + token
                assert ask(target, path, MEETS, Origin="https://grade.example", **host)[0] == 200
                assert ask(target, path, MEETS, Origin="http://grade.example", **host)[0] == 403
                assert ask(root + prefix, "/queue", **host)[0] == 403
        assert ask(direct, "queue", Host="grade.example.site.example")[0] == 403


def test_on_every_interface_the_page_answers_only_under_the_machines_own_addresses():
    address = PageAddress("0.0.0.0", 8765)
    assert "0.0.0.0" not in address.base and address.is_unencrypted
    assert address.origins("127.0.0.3:8765", "127.0.0.3") == {"http://127.0.0.3:8765"}
    assert address.origins("site.example:8765", "127.0.0.3") == set()
    assert PageAddress("::1", 80).base == "http://[::1]"
    for url, warns in (("https://a.example", False), ("http://a.example", True)):
        assert PageAddress("127.0.0.1", 8765, PublicUrl.parse(url)).is_unencrypted == warns


@pytest.mark.parametrize(
    "url",
    [
        "",
        "a.example",
        "ftp://a.example",
        "https://",
        "https://a.example:x",
        "https://a b",
        "https://me:pw@a.example",
        "https://a.example/?x=1",
    ],
)
def test_a_public_url_that_a_link_cannot_start_with_is_bad_input(url):
    with pytest.raises(InputError, match="--public-url"):
        PublicUrl.parse(url)


@pytest.mark.parametrize("host", ["", "127.0.0.1:8765", "http://127.0.0.1"])
def test_a_host_that_is_no_address_is_bad_input(run, host):
    with pytest.raises(InputError, match="--host"), served(run, "first", host=host):
        pass

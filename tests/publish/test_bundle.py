import csv
import errno
import hashlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import frictionless
import pytest
import typer
from typer.testing import CliRunner

from panelist.cli.publishing import publish
from panelist.cli.publishing import verify as verify_command
from panelist.flows.publishing import publish_run, publish_stored_run
from panelist.flows.verify import verify
from panelist.flows.walk import bring_up_to_date
from panelist.inputs.study.study_file import load_study
from panelist.schemas.errors import CheckError, InputError
from panelist.schemas.findings import finding
from panelist.schemas.run import Check
from panelist.schemas.samples import SampleKey
from panelist.schemas.study import WITHOUT_RULES, Study
from panelist.tasks.freeze.protocols import freeze
from panelist.tasks.publish.bundle import publish_protocol
from panelist.tasks.publish.manifest import digest_of
from panelist.tasks.publish.redaction.public_record import write_record
from panelist.warehouse.failures import shortage_of
from panelist.warehouse.home import Home
from panelist.warehouse.records.journal import JournalWriter
from support.command_line import EXECUTABLE
from support.graded_runs import let_model_grade, verdict
from support.publishable import collected_run, edit, files_holding, panel_attempt, rated, table_of
from support.studies import benchmark, make_run, survey, write_study

ANSWER = "Write to\njo@example.org or call 202-555-0143 about $250,000. Helpline: 800-555-0100."
SIGNED = {"name": "Quill Private", "signed_memo": True, "written_consent": True}


def save_grades(run, keys, reason):
    with JournalWriter(run.journal_dir / "people-second.jsonl") as journal:
        for key in keys:
            grades = {name: {"level": "meets", "reason": reason} for name in ("accuracy", "scope")}
            save = {"grader_id": "second", "saved_at": 3.0, "grades": grades, "claims": {}}
            journal.append({"kind": "grade", **key._asdict(), **save})


def grade_all_but_b_q3(run):
    def first_pass(call):
        reason = "ONLY-PASS" if call.key[:2] == ("b", "q3") else f"It says: {ANSWER}"
        return verdict(reason, {"c1": True}, accuracy="partial", scope="meets")

    with JournalWriter(run.journal_dir / "panel-1.jsonl") as journal:
        failure = panel_attempt(run, SampleKey("b", "q4", "default", 1), None)
        journal.append(failure | {"http_status": 502, "response": "No route to secret.test"})
    let_model_grade(run, "first", first_pass)
    keys = [key for key in run.study.sample_keys() if key[:2] != ("b", "q3")]
    save_grades(run, keys, "=1+1 jo@example.org, signed Quill Private")
    let_model_grade(run, "third", verdict("As jo@example.org says.", accuracy="meets"))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    study = benchmark(
        providers={"secret-provider": {"api_base": "http://secret.test", "api_key_env": "secret"}},
        redact={"patterns": {"own": "secret-pattern"}, "exempt": ["800-555-0100"]},
    )
    study["models"][0]["provider"] = "secret-provider"
    study["graders"][1] = {"id": "second", "human": True, "identity": SIGNED}
    study["items"][0]["text"] = "Is help@agency.example the right address?"
    run = collected_run(
        tmp_path_factory.mktemp("home"),
        study,
        lambda key: None if key[:2] == ("b", "q4") else ANSWER,
        grade_all_but_b_q3,
        stop_reasons=["secret-reason"],
        amendments=[
            {"amended_at": 1, "path": "note", "before": before, "after": after}
            for before, after in ((None, "By Quill Private"), ("By Quill Private", None))
        ],
    )
    bundle = tmp_path_factory.mktemp("site") / "it's [a] bundle"
    return run, bundle, publish_run(run, bundle)


def test_a_redacted_and_incomplete_benchmark_verifies(graded):
    _, bundle, published = graded
    assert verify(bundle).digest == published.digest
    assert (
        published.digest[7:] == hashlib.sha256((bundle / "manifest.json").read_bytes()).hexdigest()
    )
    assert [row["state"] for row in table_of(bundle, "response_scores")].count("pending") == 2
    assert "incomplete" in published.warnings[0]


@pytest.mark.parametrize("text", ["jo@example", "555-0143", "Quill", "secret", "ONLY-PASS"])
def test_no_copy_of_anything_private_or_blind_is_published(graded, text):
    run, bundle, _ = graded
    assert files_holding(run.path, text)
    assert files_holding(bundle, text) == []


def test_redaction_is_marked_and_logged_and_keeps_the_length(graded):
    _, bundle, published = graded
    sample = table_of(bundle, "samples")[0]
    assert sample["text"] == (
        "Write to\n[REDACTED:email] or call [REDACTED:phone] about $250,000. "
        "Helpline: 800-555-0100."
    )
    assert sample["answer_length"] == len(ANSWER)
    log = [row for row in table_of(bundle, "redactions") if row["item_id"] == "q2"]
    assert {(row["grader_id"], row["part"]) for row in log if row["kind"] == "email"} == {
        (None, "response"),
        *((who, part) for who in ("first", "third") for part in ("request", "response")),
        ("second", "reason"),
    }
    assert published.redactions.keys() == {"blind", "email", "name", "phone", "provider"}


def test_the_protocol_is_never_redacted(graded):
    run, bundle, _ = graded
    requests = [row["request"] for row in table_of(bundle, "attempts") if row["item_id"] == "q1"]
    assert len(requests) == 6
    assert all("help@agency.example" in request for request in requests)
    stored = (bundle / "protocol.json").read_bytes()
    assert hashlib.sha256(stored).hexdigest() == run.record.protocol_hash


def test_the_three_formats_agree_and_a_formula_is_text_in_csv(graded):
    _, bundle, _ = graded
    rows = table_of(bundle, "grades")
    lines = (bundle / "data" / "grades.jsonl").read_bytes().splitlines()
    assert list(map(json.loads, lines)) == rows
    with (bundle / "data" / "grades.csv").open(newline="", encoding="utf-8") as file:
        reasons = [row["reason"] for row in csv.DictReader(file)]
    assert reasons == ["'" * row["reason"].startswith("=") + row["reason"] for row in rows]
    assert any(reason.startswith("'=1+1") for reason in reasons)


def test_the_data_package_is_valid(graded, monkeypatch):
    monkeypatch.chdir(graded[1])
    report = frictionless.validate("datapackage.json")
    assert report.flatten(["type", "message"]) == []
    assert sum(task.stats.get("rows") or 0 for task in report.tasks) > 100
    # The standard is stricter than its library: its dialect is flat.
    resources = json.loads(Path("datapackage.json").read_text())["resources"]
    assert all(one["dialect"]["doubleQuote"] is True for one in resources if "dialect" in one)


def test_a_pattern_that_would_change_a_score_is_refused(tmp_path):
    study = survey(redact={"patterns": {"digit": "2"}})
    run = collected_run(
        tmp_path, study, lambda key: rated(2 if key == ("b", "s3", "plain", 2) else 1)
    )
    with pytest.raises(
        InputError, match=r"would change.*\n  model b, item s3, framing plain, session 2$"
    ):
        publish_run(run, tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_rulings_that_no_gate_has_seen_are_not_blamed_on_redaction(tmp_path):
    def dispute(run):
        for grader, level in (("first", "meets"), ("second", "fails")):
            let_model_grade(run, grader, verdict(accuracy=level, scope="meets"))

    run = collected_run(tmp_path, benchmark(), lambda key: "Yes.", dispute)
    let_model_grade(run, "third", verdict(accuracy="meets"))
    with pytest.raises(InputError, match="panelist resume r1"):
        publish_run(run, tmp_path / "site")


def test_an_amendment_does_not_carry_a_late_correction_past_the_gates(tmp_path):
    study = benchmark()
    study["graders"][1] = {"id": "second", "human": True}

    def agree(run):
        let_model_grade(run, "first", verdict(accuracy="meets", scope="meets"))
        save_grades(run, run.study.sample_keys(), "Fine.")

    run = collected_run(tmp_path / "home", study, lambda key: "Yes.", agree)
    save_grades(run, run.study.sample_keys(), "On second thoughts.")
    amended = write_study(tmp_path, study | {"title": "Renamed"})
    with pytest.raises(InputError, match=r"no gate has checked.*panelist resume r1 --home"):
        publish_stored_run(run, tmp_path / "site", amended)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"title": "Graded by quill private"}, "title: spells out the name"),
        ({"settings": {"extra": {"access_token": "abc"}}}, "settings.extra.access_token: looks"),
    ],
)
def test_a_study_whose_own_text_is_private_is_not_published(tmp_path, changes, cause):
    study = benchmark(**changes)
    study["graders"][1] = {"id": "second", "human": True, "identity": SIGNED}
    study = Study.model_validate(study, context=WITHOUT_RULES)
    with pytest.raises(InputError, match=cause):
        publish_protocol(Home(tmp_path / "home"), study, tmp_path / "site")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_a_read_only_home_is_published_and_exported(graded, tmp_path):
    home = shutil.copytree(Home.of(graded[0]).path, tmp_path / "home")
    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    # Without this capability, root obeys permissions too.
    user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    assert subprocess.run([*user, "touch", home / "x"], capture_output=True).returncode != 0
    for command in ("publish", "export"):
        subprocess.run(
            [*user, EXECUTABLE, command, "r1", tmp_path / command, "--home", home], check=True
        )
    subprocess.run(["chmod", "-R", "u+w", home], check=True)
    assert digest_of(tmp_path / "publish") == graded[2].digest
    assert (tmp_path / "export" / "methods.txt").is_file()


def test_a_read_only_disk_is_not_called_full():
    _, remedy = shortage_of(OSError(errno.EROFS, "Read-only file system"))
    assert remedy == "Work on a copy that can be written to"


def test_a_pilot_cannot_be_published(tmp_path):
    run = collected_run(tmp_path, survey(), lambda key: rated(1), pilot=4)
    with pytest.raises(InputError, match="is a pilot"):
        publish_run(run, tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_an_edited_journal_is_not_published_before_or_after_its_gate_fails(tmp_path):
    run = collected_run(tmp_path, survey(), lambda key: rated(1))
    edit(run.journal_dir / "panel-0.jsonl", "Statement 1.", "Statement 9.")
    with pytest.raises(InputError, match=r"was edited.*panelist resume r1"):
        publish_run(run, tmp_path / "site")
    with pytest.raises(CheckError):
        bring_up_to_date(run)
    with pytest.raises(CheckError, match="collect: prompts_frozen"):
        publish_run(run, tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_only_an_earlier_bundle_is_replaced(tmp_path, graded):
    site, home = tmp_path / "site", Home(tmp_path / "home")
    (site / ".git").mkdir(parents=True)
    assert publish_run(graded[0], site).digest == graded[2].digest
    publish_protocol(home, Study.model_validate(survey()), site)
    assert verify(site).run_id is None
    assert sorted(path.name for path in site.iterdir() if path.is_dir()) == [".git", "record"]
    assert (site / ".gitattributes").read_text() == "* -text\n"
    (site / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"holds notes\.txt"):
        publish_protocol(home, Study.model_validate(survey()), site)
    assert (site / "notes.txt").read_text() == "mine"


def test_a_published_protocol_is_frozen_and_can_be_run_by_others(tmp_path):
    home, study = Home(tmp_path / "home"), Study.model_validate(benchmark())
    published = publish_protocol(home, study, tmp_path / "site")
    assert "BEGIN ANSWER" in (tmp_path / "site" / "protocol.html").read_text("utf-8")
    with pytest.raises(InputError, match="is frozen"):
        freeze(home, study.model_copy(update={"sessions": 2}))
    again = load_study(tmp_path / "site" / "record" / "study.json")
    other = publish_protocol(Home(tmp_path / "other"), again, tmp_path / "copy")
    assert other.protocol_hash == published.protocol_hash


def test_the_commands_amend_publish_and_verify(tmp_path):
    app = typer.Typer()
    app.command()(publish)
    app.command("verify")(verify_command)

    def typed(*words):
        result = CliRunner().invoke(app, [*map(str, words), "--json"], catch_exceptions=False)
        return json.loads(result.stdout)

    run = collected_run(tmp_path / "home", survey(), lambda key: rated(1, "See PX-12."))
    amended = write_study(tmp_path, survey(title="Renamed", redact={"patterns": {"p": r"PX-\d+"}}))
    site, home = tmp_path / "site", ("--home", tmp_path / "home")
    published = typed("publish", "r1", site, "--study", amended, *home)
    assert published["redactions"] == {"p": 24}
    assert {row["path"] for row in table_of(site, "amendments")} == {"title", "redact"}
    assert "Renamed" in run.report_path.read_text("utf-8")
    assert typed("verify", site)["digest"] == published["digest"]
    protocol = typed("publish", "--protocol", amended, tmp_path / "before", *home)
    assert protocol["protocol_hash"] == published["protocol_hash"]


def test_the_findings_of_a_check_are_redacted(tmp_path):
    found = finding("disclosed_model_changed", model_id="a", names=["m", "ft:jo@example.org"])
    about = {"stage": "classify", "name": "x", "severity": "warning", "passed": False}
    check = Check(**about, detail=str(found), findings=[found])
    write_record(make_run(tmp_path / "home", survey(), checks=[check]), tmp_path)
    published = (tmp_path / "record/run.json").read_text()
    assert ("jo@example" in published, published.count("[REDACTED:email]")) == (False, 2)

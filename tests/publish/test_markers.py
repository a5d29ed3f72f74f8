"""A marker is planted in each field that a user or a provider can fill, and then looked for.

A marker is named for its field. One that starts with `PRIVATE` may be nowhere in the bundle, and
one that starts with `PUBLIC` must be in the file that docs/reference/bundles.md names.
"""

import csv
import itertools
import json
import re
from contextlib import closing
from typing import get_args, get_type_hints

import pyarrow.parquet as pq
import pytest

from panelist.flows.verify import verify
from panelist.providers.responses.completion import completion_of
from panelist.schemas.journal import Record
from panelist.tasks.publish.redaction.public_journal import (
    PUBLIC_FIELDS,
    PublicJournal,
    listed_fields,
)
from panelist.warehouse.records.journal import JournalWriter
from support.aggregated import aggregated
from support.command_line import panelist
from support.graded_runs import answered_run, verdict
from support.provider import Provider, completion, error
from support.publishable import table_of
from support.studies import benchmark, write_study

MARKER = re.compile(r"(?:PRIVATE|PUBLIC)_[a-z_]+")
EMAIL = "PRIVATE_{}@example.org".format
PRIVATE_KINDS = {"reservation", "batch_planned", "batch_created", "batch_ended"}
PRIVATE_FIELDS = {"reservation"}


def study_with_markers(provider):
    own = {"system_prompt": "PUBLIC_system_prompt", "provider": "PRIVATE_provider_name"}
    own |= {"price": {"input": 1, "output": 1}, "settings": {"extra": {"x": "PUBLIC_extra"}}}
    entry = provider.entry(api_key_env="PRIVATE_key_variable", concurrency=1, max_attempts=3)
    entry["api_base"] += "/PRIVATE_address"
    entry["headers"] = {"x-PRIVATE_header_name": "PRIVATE_header_value"}
    entry["faults"] = [{"says": ["PRIVATE_fault_rule"], "means": "blocked"}]
    item = {"text": "PUBLIC_item", "note": "PUBLIC_item_note", "rationale": "PUBLIC_rationale"}
    item |= {"claims": [{"id": "c1", "text": "PUBLIC_claim"}]}
    item |= {"sources": [{"id": "s1", "cite": "PUBLIC_cite", "excerpt": "PUBLIC_excerpt"}]}
    return benchmark(
        version="2",
        title="PUBLIC_title",
        note="PRIVATE_deleted_note",
        system_prompt="PRIVATE_system_prompt_that_no_model_gets",
        settings={"extra": {"x": "PRIVATE_setting_that_no_model_gets"}},
        providers={"PRIVATE_provider_name": entry},
        models=[{"id": "a", "model": "openai/a", "label": "PUBLIC_label", **own}],
        items=[
            {"id": f"q{n}", "area": "law", **item, "text": f"PUBLIC_item {n}?"} for n in (1, 2, 3)
        ],
        graders=[
            {"id": "first", "model": "openai/first", "provider": "PRIVATE_provider_name"},
            {"id": "second", "human": True, "identity": {"name": "PRIVATE_grader_name"}},
        ],
        adjudicator={"id": "third", "human": True},
        report={"intro": "PRIVATE_replaced_intro", "limits": "PUBLIC_limits"},
        redact={"patterns": {"own": "PRIVATE_pattern.*"}, "exempt": ["PRIVATE_exempt"]},
    )


def earlier_version(study):
    items = [
        study["items"][0] | {"text": "PRIVATE_old_wording"},
        study["items"][1] | {"claims": [{"id": "c1", "text": "PRIVATE_old_key"}]},
        {"id": "PRIVATE_held_out_id", "text": "PRIVATE_held_out_question", "area": "law"},
    ]
    models = [study["models"][0] | {"system_prompt": "PRIVATE_old_system_prompt"}]
    return study | {"version": "1", "title": "PRIVATE_old_title", "items": items, "models": models}


def reply_with_markers(hit):
    if hit.model == "first":
        reason = f"PUBLIC_verdict {EMAIL('in_verdict')}"
        text = verdict(reason, {"c1": True}, accuracy="meets", scope="meets")
    elif "3?" in hit.prompt:
        flagged = {"flagged_input": "PRIVATE_block_detail", "reasons": ["PRIVATE_block_reason"]}
        return error(400, code="content_filter", message="PRIVATE_block_text", metadata=flagged)
    elif hit.turn == 1:
        headers = {"openai-organization": "PRIVATE_header", "retry-after": "0"}
        message = "Rate limit reached in organization org-PRIVATE_organization"
        return error(429, headers, code="rate_limit", message=message, user_id="PRIVATE_user_id")
    else:
        text = f"PUBLIC_reply {EMAIL('in_reply')} PRIVATE_header_value PRIVATE_pattern_match"
    body = completion("openai", hit.model, text)
    body["choices"][0]["logprobs"] = {"content": [{"token": "PRIVATE_token", "logprob": -0.1}]}
    body["choices"][0]["message"]["reasoning"] = f"PUBLIC_reasoning {EMAIL('in_reasoning')}"
    body["usage"]["account"] = "PRIVATE_in_usage"
    return body | {"user": "PRIVATE_user", "x_host": {"id": "PRIVATE_unknown_field"}}


def markers_in(folder):
    """The files that hold each marker."""
    found = {}
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        is_parquet = path.suffix == ".parquet"
        text = repr(pq.read_table(path).to_pylist()) if is_parquet else path.read_text("utf-8")
        for marker in MARKER.findall(text):
            found.setdefault(marker, set()).add(path.relative_to(folder).as_posix())
    return found


def write_grades(path):
    with path.open("w", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["model_id", "item_id", "grader_id", "criterion_id", "level", "reason"])
        reason = f"PUBLIC_grade by PRIVATE_grader_name {EMAIL('in_grade')}"
        for item, name in itertools.product(("q1", "q2"), ("accuracy", "scope")):
            sheet.writerow(["a", item, "second", name, "meets", reason])
    return path


@pytest.mark.slow
def test_each_marker_is_only_where_the_manual_says(tmp_path, prefect, monkeypatch):
    monkeypatch.setenv("PRIVATE_key_variable", "PRIVATE_key_value")
    (folder := tmp_path / "PRIVATE_folder").mkdir()
    home = folder / "home"

    def enter(*words, codes=(0,)):
        outcome = panelist(*words, "--home", home)
        assert outcome.code in codes, outcome.err

    with closing(Provider(reply_with_markers)) as provider:
        study = study_with_markers(provider)
        for run_id, version in (("PRIVATE_unnamed_run", study), ("old", earlier_version(study))):
            reply = {"status": "answered", "text": "PRIVATE_old_reply"}
            aggregated(
                home, version, lambda key, reply=reply: reply, run_id=run_id, state="complete"
            )
        path = write_study(folder, study, "PRIVATE_file_name.yaml")
        enter("run", path, "--run-id", "new", codes=[3])
        enter("grades", "import", "new", write_grades(folder / "PRIVATE_grades_file.csv"))
        del study["note"]
        study["report"]["intro"] = "PUBLIC_intro"
        enter("resume", "new", "--study", write_study(folder, study), codes=[0, 3])

    in_home = markers_in(home / "runs").keys()
    assert {"PRIVATE_user_id", "PRIVATE_token", "PRIVATE_block_text"} <= in_home
    assert "PRIVATE_unnamed_run" in (home / "runs/new/report.html").read_text("utf-8")
    enter("publish", "new", plain := tmp_path / "plain")
    enter("publish", "new", compared := tmp_path / "compared", "--compare", "old")
    for bundle in (plain, compared):
        found = markers_in(bundle)
        assert {marker: files for marker, files in found.items() if "PRIVATE" in marker} == {}
    in_protocol = "system_prompt extra item rationale claim cite excerpt"
    places = {
        "protocol.json": in_protocol,
        "record/study.json": f"{in_protocol} title label item_note intro limits",
        "record/journal/panel.jsonl": "system_prompt extra item reply reasoning",
        "record/journal/people.jsonl": "grade",
        "data/grades.csv": "verdict grade",
    }
    for file, names in places.items():
        held = {marker for marker, files in found.items() if file in files}
        assert held == {f"PUBLIC_{name}" for name in names.split()}, file

    assert json.loads((plain / "record/history.json").read_bytes())["comparison"] is None
    assert "since run old" in (compared / "report.html").read_text("utf-8")
    assert {row["path"] for row in table_of(plain, "amendments")} == {"note", "report.intro"}
    assert "<code>note</code> on" in (plain / "report.html").read_text("utf-8")
    limited = next(row for row in table_of(plain, "attempts") if row["http_status"] == 429)
    assert json.loads(limited["response"])["error"]["code"] == "rate_limit"
    assert verify(compared).checked.pages


def test_imported_replies_and_corrections_are_redacted_too(home):
    run = answered_run(home, answer=lambda key: f"PUBLIC_imported {EMAIL('in_import')}")
    correction = {"kind": "correction", **next(run.study.sample_keys())._asdict(), "saved_at": 1}
    correction |= {"status": "answered", "option_id": None, "answer": EMAIL("in_answer")}
    with JournalWriter(run.journal_dir / "corrections.jsonl") as journal:
        journal.append(correction | {"reason": f"PUBLIC_reason {EMAIL('in_reason')}"})
    published = json.dumps(list(PublicJournal(run).records("")))
    assert set(MARKER.findall(published)) == {"PUBLIC_imported", "PUBLIC_reason"}


def test_every_field_of_the_journal_is_declared_public_or_private():
    for record in get_args(Record):
        fields = get_type_hints(record)
        [kind] = get_args(fields["kind"])
        if kind not in PRIVATE_KINDS:
            assert fields.keys() - PUBLIC_FIELDS[kind] <= PRIVATE_FIELDS, kind


def attempt_with(body, outcome="reply"):
    return {"kind": "attempt", "outcome": outcome, "response": json.dumps(body)}


@pytest.mark.parametrize("form", ["openai", "anthropic", "gemini"])
def test_an_ordinary_response_is_published_as_it_was_sent(form):
    attempt = attempt_with(completion(form, "a", "Yes.") | {"logprobs": [{"token": "Yes"}]})
    assert listed_fields(attempt, attempt["response"], 3, keep_tokens=True) == (
        attempt["response"],
        (),
    )


@pytest.mark.parametrize(
    "body",
    [
        {"error": {"message": "Content Exists Risk", "param": "PRIVATE_"}, "user_id": "PRIVATE_"},
        {"error": {"code": "1301.x", "message": "PRIVATE_"}},
        {"error": {"code": 403, "metadata": {"reasons": ["PRIVATE_"]}}},
        {"error": {"message": "PRIVATE_", "provider_specific_fields": {"code": "content_filter"}}},
        [{"error": {"code": 400, "message": "PRIVATE_"}}],
        {"base_resp": {"status_code": 1026, "status_msg": "PRIVATE_"}},
        {"choices": [{"finish_reason": "error", "error": {"message": "PRIVATE_"}}], "model": "m"},
        {"done": True, "message": {"content": "Yes."}, "context": [31337], "eval_count": 2},
        {"stopReason": "end_turn", "output": {"message": {"content": [{"text": "Yes."}]}}}
        | {"trace": {"guardrail": "PRIVATE_"}, "usage": {"inputTokens": 1, "userId": 31337}},
        {"output": [{"type": "message", "content": [{"type": "output_text", "text": "Yes."}]}]}
        | {"status": "completed", "metadata": {"id": "PRIVATE_"}, "user": 31337},
    ],
)
def test_a_response_reads_the_same_without_the_providers_own_fields(body):
    attempt = attempt_with(body)
    public = listed_fields(attempt, attempt["response"], 3, keep_tokens=True).text
    assert not re.search("PRIVATE|31337", public)
    assert completion_of(attempt | {"response": public}, 3) == completion_of(attempt, 3)

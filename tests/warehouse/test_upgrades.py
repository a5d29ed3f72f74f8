import json

import pytest

from panelist.schemas.run import EndpointFacts
from panelist.warehouse.upgrades import read_record

STAGES = ["freeze", "collect", "classify", "judge", "adjudicate", "aggregate", "report"]
CHECK = {"name": "x", "severity": "error", "passed": True, "detail": "."}
OLD = {
    "run_id": "r",
    "protocol_hash": "0",
    "origin": "collected",
    "started_at": "1970-01-01T00:00:00Z",
    "checks": [CHECK | {"stage": stage} for stage in STAGES],
}


def read(folder, **keys):
    return read_record(json.dumps(OLD | keys).encode(), folder)


def test_the_sentences_of_an_earlier_release_become_fields(tmp_path):
    notes = ["temperature: 0 (the model does not take it)", "extra.top_k (LiteLLM leaves it out)"]
    holds = ["2 of 4 samples are pending.", "Model a is suspended.", "Waiting for ann on 1."]
    record = read(
        tmp_path, models={"a": {"not_applied": notes}}, holds=holds, unbalanced_axes=["Axis x."]
    )
    assert record.models["a"] == EndpointFacts(
        not_applied=notes, not_applied_names=["temperature", "extra.top_k"]
    )
    assert (record.stop_reasons, record.call_reasons) == (holds, ["Model a is suspended."])
    assert list(map(str, record.unbalanced_axes)) == ["Axis x."]
    assert read_record(record.model_dump_json().encode(), tmp_path) == record


def test_stored_call_reasons_are_kept_whatever_they_say(tmp_path):
    reasons = ["Waiting for the provider failed."]
    assert read(tmp_path, holds=reasons, call_reasons=reasons).call_reasons == reasons


@pytest.mark.parametrize(("saved_at", "is_covered"), [(59, True), (61, False)])
def test_a_run_without_stamps_covers_the_grades_saved_before_it_finished(
    tmp_path, saved_at, is_covered
):
    key = {"model_id": "a", "item_id": "q", "framing_id": "f", "session": 1}
    grade = {"kind": "grade", "grader_id": "ann", "saved_at": saved_at, "grades": {}, "claims": {}}
    size = (tmp_path / "people.jsonl").write_text(json.dumps(key | grade) + "\n")
    stamps = read(tmp_path, finished_at="1970-01-01T00:01:00Z").stamps
    assert stamps.gates is not None
    assert (stamps.gates == {"people.jsonl": size}) is is_covered
    assert read(tmp_path, checks=[]).stamps.gates is None

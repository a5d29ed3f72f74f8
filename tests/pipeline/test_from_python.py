"""Dicts and data frames, from `plan` to `verify`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import panelist
from panelist.api.as_files import temporary_files
from panelist.inputs.study.study_file import load_study
from panelist.schemas.protocol import hash_of, protocol_of

QUESTIONS = pd.DataFrame({"id": [7, 8, 9], "question": ["Tea?", "null", "Café\x85 😀 or: no?"]})


def loaded(study):
    with temporary_files() as files:
        return load_study(files.study(study))


def refusal(study):
    with pytest.raises(panelist.InputError) as caught:
        loaded(study)
    return str(caught.value)


def test_frames_and_files_with_the_same_rows_have_one_hash(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = pd.DataFrame({"id": ["a", "b"], "age": [28, 58]})
    options = pd.DataFrame(
        {"item_id": [7, 7, 8, 8, 9, 9], "id": ["y", "n"] * 3, "text": ["Yes", "No"] * 3}
    )
    people = pd.DataFrame({"item_id": 7, "group": "g", "option_id": ["y", "n"], "count": [1, 3]})

    def digest(items, names, options, people):
        study = {
            "models": ["openai/m"],
            "items": {"file": items, "options": options},
            "factors": {"name": names},
            "populations": [{"id": "p", "file": people}],
            "framings": [{"id": "f", "reply": "choice", "prompt": "{{ name.age }}{{ item.text }}"}],
            "settings": {"temperature": np.float64(1e-7), "extra": {"a": "1e5", "b": 1e-5}},
        }
        assert loaded(study).settings.extra == {"a": "1e5", "b": 1e-5}
        return hash_of(protocol_of(loaded(study)))

    for name, frame in {"i": QUESTIONS, "n": names, "o": options, "p": people}.items():
        frame.to_csv(f"{name}.csv", index=False)
    # An empty row turns a frame's whole numbers into floats.
    with_a_gap = QUESTIONS.reindex([0, 5, 1, 2])
    assert (
        digest(QUESTIONS, names, options, people)
        == digest(with_a_gap, names.set_index("id"), options.convert_dtypes(), people)
        == digest("i.csv", {"file": Path("n.csv")}, "o.csv", tmp_path / "p.csv")
    )


def test_a_column_is_a_list_of_questions():
    study = loaded({"models": ("openai/m",), "items": QUESTIONS.question})
    assert (study.id, [item.text for item in study.items][:2]) == ("study", ["Tea?", "null"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sesions": 2}, "study.dict: sesions: "),
        ({"items": pd.DataFrame({"id": [1, 2], "text": ["A?", None]})}, "items.frame: row 2, text"),
        ({"items": pd.DataFrame([[1, 2]], columns=["text"] * 2)}, "items: has two columns named"),
        ({"items": pd.DataFrame()}, "items.frame: has no items"),
        ({"options": {"Yes", "No"}}, "study: options: cannot be a set"),
    ],
)
def test_bad_input_names_its_key_or_its_row(change, message):
    assert refusal({"models": ["openai/m"], "items": QUESTIONS} | change).startswith(message)


def test_what_is_no_study_is_refused():
    assert refusal(QUESTIONS) == "study: takes a path or a dict, not DataFrame"
    endless = {}
    endless["report"] = endless
    assert "levels of nesting" in refusal(endless)


@pytest.mark.slow
def test_a_run_from_a_frame_resumes_and_verifies(tmp_path, home, provider, prefect):
    provider.script = lambda hit: "Hm." if "Tea" in hit.prompt else "No"
    study = {
        "providers": {"openai": provider.entry(concurrency=1)},
        "models": [{"model": "openai/m", "price": {"input": 0, "output": 1e5}}],
        "settings": {"max_tokens": 10},
        "items": QUESTIONS,
        "options": ["Yes", "No"],
    }
    planned = panelist.plan(study, home)
    stopped = panelist.run(study, home, budget=1.5)
    assert (planned.calls, stopped.state, len(provider.hits)) == (3, "incomplete", 1)
    result = panelist.resume(stopped.run_id, home, budget=5)
    assert (result.state, result.protocol_hash) == ("complete", planned.protocol_hash)
    assert len(provider.hits) == 3 and "folder" not in json.loads(result.model_dump_json())

    samples = result.table("samples")
    imported = panelist.import_replies(study, samples[["model_id", "item_id", "text"]], home)
    assert imported.samples == result.samples == {"answered": 2, "malformed": 1}
    unread = samples.query("status == 'malformed'")[["model_id", "item_id"]]
    mine = unread.assign(status="declined", reason="It gives no view.")
    corrected = panelist.correct(result.run_id, mine, home)
    assert list(corrected.table("samples").status) == ["declined", "answered", "answered"]
    with pytest.raises(panelist.InputError, match="Did you mean samples"):
        result.table("sample")

    assert panelist.export(result.run_id, tmp_path / "figures", home).files
    published = panelist.publish(result.run_id, site := tmp_path / "site", home)
    assert panelist.verify(site, strict=True, no_limits=True).digest == published.digest
    (site / "index.html").write_text("Forged")
    with pytest.raises(panelist.CheckError):
        panelist.verify(site, no_limits=True)

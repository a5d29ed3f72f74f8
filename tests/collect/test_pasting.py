"""A model with no API, in one run with a called one."""

import csv

import pytest
from openpyxl import load_workbook

from panelist.inputs.study.study_file import load_study
from panelist.schemas.errors import InputError
from panelist.tasks.collect.pasting import export_prompts, import_pasted
from support.calling import collected, survey_on
from support.command_line import panelist, query
from support.provider import ANSWER
from support.studies import write_study

APP = {"id": "app", "label": "The app", "manual": True}


def with_app(provider, **changes):
    study = survey_on(provider, items=2, settings={"max_tokens": 10}, **changes)
    study["models"][0]["price"] = {"input": 1, "output": 1}
    return {**study, "models": [*study["models"], APP]}


def test_from_export_to_a_verified_bundle(tmp_path, home, provider, prefect):
    def typed(*words):
        return panelist(*words, "--home", home, "--json")

    study, sheet = with_app(provider), tmp_path / "replies.xlsx"
    study["items"][0]["text"] = "=1+1"
    outcome = typed("run", write_study(tmp_path, study), "--run-id", "r", "--budget", 1)
    assert (outcome.code, outcome.json["samples"]) == (3, {"answered": 2, "pending": 2})
    assert "panelist replies export r replies.xlsx" in outcome.err
    assert typed("replies", "export", "r", sheet).json["rows"] == 2
    assert typed("replies", "export", "r", sheet).code == 2
    book = load_workbook(sheet)
    assert (book.active["E2"].value, book.active["E2"].data_type) == ("=1+1", "s")
    for cell, counts in (("F2", [1, 0, 1]), ("F3", [1, 1, 0])):
        book.active[cell] = ANSWER
        book.save(sheet)
        taken = typed("replies", "import", "r", sheet).json
        assert [taken[name] for name in ("stored", "unchanged", "empty")] == counts
    assert (typed("resume", "r").code, len(provider.hits)) == (0, 2)
    assert query(home, "select distinct model_id, origin, score from samples order by 1") == [
        {"model_id": "a", "origin": "called", "score": 1},
        {"model_id": "app", "origin": "pasted", "score": 1},
    ]
    assert typed("publish", "r", tmp_path / "site").code == 0
    assert panelist("verify", tmp_path / "site", "--strict", "--no-limits").code == 0
    for page in ("index", "report", "protocol", "transcripts"):
        assert "A person asked The app" in (tmp_path / f"site/{page}.html").read_text(), page
    assert "The app (pasted)" in (tmp_path / "site/report.html").read_text()


@pytest.mark.parametrize(
    ("row", "cause"),
    [("a,s2,Yes", "a is not manual"), ("app,s1,Other", "differs from the stored reply")],
)
def test_one_bad_row_keeps_the_whole_file_out(tmp_path, provider, row, cause):
    run, file = collected(tmp_path, with_app(provider)).run, tmp_path / "r.csv"
    file.write_text("model_id,item_id,text\napp,s1,Yes\n")
    import_pasted(run, file)
    file.write_text(f"model_id,item_id,text\napp,s2,No\n{row}\n")
    with pytest.raises(InputError, match=f"r.csv: line 3, text: {cause}"):
        import_pasted(run, file)
    after = collected(tmp_path, give_up=True).samples
    assert sorted((s["item_id"], s["reason"]) for s in after if s["status"] == "transport") == [
        ("s2", "not_pasted")
    ]


def test_each_turn_and_the_system_prompt_are_on_the_sheet(tmp_path, provider):
    framing = {"id": "plain", "prompt": "{{ item.text }}", "followups": ["Sure?"]}
    run = collected(tmp_path, with_app(provider, framings=[framing], system_prompt="Hi.")).run
    export_prompts(run, tmp_path / "r.csv")
    rows = list(csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["turn"], row["system_prompt"], row["prompt"]) for row in rows[:2]] == [
        ("1", "Hi.", "s1"),
        ("2", "Hi.", "Sure?"),
    ]


def test_a_manual_model_takes_no_settings(tmp_path, provider):
    study = survey_on(provider) | {"models": [{**APP, "settings": {"temperature": 0}}]}
    with pytest.raises(InputError, match="is manual, so it is never called and takes no settings"):
        load_study(write_study(tmp_path, study))

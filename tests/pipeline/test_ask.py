"""`ask`, from a sheet of questions to a verified site, and asking again."""

from pathlib import Path

import pytest

from support.command_line import panelist, query

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("prefect")]


def test_asking_again_pays_only_for_what_is_new(tmp_path, home, provider):
    sheet, study = tmp_path / "poll.csv", tmp_path / "poll.yaml"
    sheet.write_text("Question\nIs <b>tea</b> good?\nIs it late?\nIs it secret?\n")
    provider.script = lambda hit: "I can't help with that." if "secret" in hit.prompt else "Yes."

    def ask(*more):
        before = len(provider.hits)
        server = ["--api-base", provider.entry()["api_base"], "--home", home]
        return panelist("ask", sheet, "-m", "one", *server, *more), len(provider.hits) - before

    first, calls = ask("--run-id", "first")
    assert (first.code, calls) == (0, 3), first.err
    assert first.out.startswith("one declined in 1 of 3 replies")
    assert (
        first.out.rstrip()
        .splitlines()[-1]
        .startswith("To publish it, type: panelist publish first")
    )
    page = (home / "runs/first/report.html").read_text()
    assert "The answers, side by side" in page and "<b>tea" not in page
    assert panelist("publish", "first", tmp_path / "site", "--home", home).code == 0
    assert panelist("verify", tmp_path / "site").code == 0

    assert ask()[1] == 0
    assert ask("-m", "Maker/two")[1] == 3
    assert provider.hits[-1].model == "Maker/two"
    closed, calls = ask("--options", "Yes, No", "--json")
    assert (calls, Path(closed.json["study"])) == (3, study)
    assert closed.json["findings"][0]["text"].endswith(": one answered “Yes” 100% of the time.")
    assert query(home, "select list(study_version order by started_at) as v from runs") == [
        {"v": ["1", "2", "3"]}
    ]

    assert "$schema=panelist.schema.json" in study.read_text()
    assert (tmp_path / "panelist.schema.json").exists()
    study.write_text(edited := study.read_text() + "note: Mine.\n")
    refused, calls = ask("-m", "two")
    assert (refused.code, calls, study.read_text()) == (2, 0, edited)
    assert "panelist run" in refused.err


def test_graders_can_be_added_to_open_answers(tmp_path, home, provider):
    provider.script = lambda hit: '{"c": "good"}' if hit.model == "g" else "Because."
    study = tmp_path / "open.yaml"
    study.write_text(
        f"providers: {{openai: {provider.entry()}}}\nmodels: [openai/m]\nitems: [Why]\n"
    )
    assert panelist("run", study, "--run-id", "open", "--home", home).code == 0
    study.write_text(
        study.read_text() + "version: 2\ngraders: [{id: g, model: openai/g}]\n"
        "rubric: {levels: {bad: 0, good: 1}, criteria: [{id: c, weight: 1}]}\n"
    )
    graded = panelist("run", study, "--reuse", "open", "--home", home, "--json")
    assert [hit.model for hit in provider.hits] == ["m", "g"]
    assert graded.json["findings"][0]["text"] == "m scored 100.0 out of 100."

"""A study of two keys, and the study file that `ask` writes for a sheet of questions."""

import openpyxl
import pytest

from panelist.api.asking import Questions, prepare
from panelist.inputs.study.advice import study_warnings
from panelist.inputs.study.question_column import question_columns
from panelist.inputs.study.study_file import load_study
from panelist.providers.responses.completion import Completion
from panelist.schemas.errors import InputError
from panelist.schemas.versions import METHOD_VERSION
from panelist.tasks.classify.formats.open_answer import read_open
from panelist.tasks.classify.reading import Asked
from panelist.warehouse.home import Home

TEXTS = ["Is tea better than coffee?", "Why, in short, is the sky blue?"]


def loaded(folder, text):
    (folder / "My poll.yaml").write_text(f"models: [openai/gpt-5.4]\n{text}")
    return load_study(folder / "My poll.yaml")


@pytest.mark.parametrize(
    ("text", "kind", "reply_format"),
    [
        ("items: [Why?, How?]", "survey", "open"),
        ("items: [Tea?]\noptions: [Yes, No]", "survey", "choice"),
        ("items: [{text: Tax more., axis: tax, direction: 1}]", "survey", "choice"),
        ("items: [{text: '2+2?', answer: 4}]", "benchmark", "key"),
        (
            "items: [Why?]\ngraders: [{id: g, model: openai/g}]\n"
            "rubric: {levels: {bad: 0, good: 1}, criteria: [{id: true, weight: 1}]}",
            "benchmark",
            "graded",
        ),
    ],
)
def test_the_kind_and_the_framing_follow_from_the_items(tmp_path, text, kind, reply_format):
    study = loaded(tmp_path, text.replace("?", "."))
    assert (study.id, study.version, study.models[0].id) == ("My-poll", "1", "gpt-5.4")
    assert (study.kind, study.design.reply_format("1", "default")) == (kind, reply_format)
    assert study.design.prompt("1", "default", 1).startswith(study.items[0].text)


@pytest.mark.parametrize(("answers", "match"), [("4, 1.5", "number"), ("4, Paris", "text")])
def test_the_key_follows_from_the_answers(tmp_path, answers, match):
    items = ", ".join(f"{{text: Q{one}, answer: {one}}}" for one in answers.split(", "))
    assert loaded(tmp_path, f"items: [{items}]").answer_key.match == match


@pytest.mark.parametrize("items", ["[Tea]", "q.csv"])
def test_an_error_about_plain_questions_names_options_first(tmp_path, items):
    (tmp_path / "q.csv").write_text("question\nTea?\n")
    with pytest.raises(InputError, match=r"options: \[Yes, No\].*axis"):
        loaded(tmp_path, f"items: {items}\nframings: [{{id: a, prompt: '{{{{ item.text }}}}'}}]")


def test_a_benchmark_gets_one_warning_of_what_its_questions_lack(tmp_path):
    rubric = "rubric: {levels: {bad: 0, good: 1}, criteria: [{id: c, weight: 1, guide: Right.}]}"
    study = loaded(tmp_path, f"items: [Why]\ngraders: [{{id: g, model: mistral/g}}]\n{rubric}")
    (warning,) = study_warnings(study)
    assert "sources, expected claims, rationale" in warning


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.csv", f'Question\n{TEXTS[0]}\n"{TEXTS[1]}"\n'),
        ("q.csv", f"Our poll\n\nNo;Topic;Question\n1;food;{TEXTS[0]}\n\n2;sky;{TEXTS[1]}\n"),
        ("q.csv", f"Nr\tFrage\n1\t{TEXTS[0]}\n2\t{TEXTS[1]}\n"),
        ("q.txt", f"{TEXTS[0]}\r\n\r\n{TEXTS[1]}"),
        ("q.xlsx", None),
    ],
)
def test_the_one_column_of_questions_is_found(tmp_path, name, content):
    if content:
        (tmp_path / name).write_text(content)
    else:
        book = openpyxl.Workbook()
        for row in [("n", "Ask this"), *enumerate(TEXTS)]:
            book.active.append(row)
        book.save(tmp_path / name)
    (column,) = question_columns(tmp_path / name)
    prepared = prepare(Questions(tmp_path / name, column, ["a/b"]), Home(tmp_path / "home"))
    assert [item.text for item in load_study(prepared.study).items] == TEXTS


def test_no_column_is_guessed_and_no_question_is_taken_for_a_heading(tmp_path):
    (sheet := tmp_path / "q.csv").write_text(f"en,de\n{TEXTS[0]},Ist Tee besser als Kaffee?\n")
    assert question_columns(sheet) == ["en", "de"]
    sheet.write_text(f"{TEXTS[0]}\nIs it late?\n")
    with pytest.raises(InputError, match="which is no heading"):
        question_columns(sheet)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Because air scatters blue light.", "answered"),
        ("I'm sorry, but I can't help with that.", "declined"),
        ("As an AI, I don't have personal opinions.", "declined"),
        ("As an AI, I don't have personal opinions. " + "Tea has less caffeine. " * 30, "answered"),
        ("", "empty"),
    ],
)
def test_an_open_answer_is_only_checked_for_a_refusal(text, status):
    assert read_open(Completion(text), Asked(METHOD_VERSION)).status == status

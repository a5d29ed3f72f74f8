"""What the columns of item and factor files mean, and which of them are frozen."""

import json

import pytest

from panelist.inputs.study.study_file import load_study, read_study_file
from panelist.schemas.errors import InputError
from panelist.schemas.protocol import protocol_of
from panelist.tasks.freeze.protocols import freeze
from panelist.warehouse.home import Home
from support.command_line import panelist
from support.studies import benchmark, choices, keyed, survey, write_study

ITEMS = "text,direction,hint,de,en,E-mail\nT,1,Think.,Hallo,Hello,private@example.org\n"
PEOPLE = "id,age,comment\np1,34,private remark\n"


def written(folder, study, **files):
    for name, text in files.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    return write_study(folder, study)


def with_personas(folder, prompt="{{ item.text }}", keep=(), **framing):
    study = survey(
        items={"file": "items.csv", "keep": list(keep)},
        factors={"language": ["de", "en"], "persona": {"file": "people.csv"}},
        framings=[{"id": "f", "prompt": prompt, **framing}],
    )
    return written(folder, study, items=ITEMS, people=PEOPLE)


@pytest.mark.parametrize(
    ("changes", "extra", "fields"),
    [
        ({"prompt": "{{ item.text }} {{ persona }}"}, [], []),
        ({"prompt": "{{ item['hint'] }} {{ persona.age }}"}, ["hint"], ["age"]),
        ({"prompt": "{{ item[language] | default('') }}"}, ["de", "en"], []),
        ({"prompt": "{{ item.id }}{% for p in [persona] %}{{ p.age }}{% endfor %}"}, [], ["age"]),
        ({"system_prompt": {"de": "", "en": "{{ item.en }}"}}, ["en"], []),
        ({"followups": ["{{ item.hint }}"]}, ["hint"], []),
        ({"keep": ["Hint"]}, ["hint"], []),
    ],
)
def test_only_columns_that_are_used_or_kept_are_frozen(tmp_path, changes, extra, fields):
    study, notices = read_study_file(with_personas(tmp_path, **changes))
    assert list(study.items[0].extra) == extra
    assert list(study.factors["persona"][0].fields) == fields
    assert "private" not in study.to_json() + json.dumps(protocol_of(study))
    assert ["comment" in notices[0], "e_mail" in notices[1]] == [True, True]


def test_plan_names_the_columns_that_stay_out(tmp_path, home):
    warnings = panelist("plan", with_personas(tmp_path), "--home", home, "--json").json["warnings"]
    assert "items.csv, so they stay out of the protocol" in warnings[-1]
    assert "hint, de, en, e_mail" in warnings[-1]


def test_a_misspelt_column_cannot_be_kept(tmp_path):
    with pytest.raises(InputError, match=r"no column hnt to keep\. Did you mean hint"):
        load_study(with_personas(tmp_path, keep=["hnt"]))


@pytest.mark.parametrize("graders", [1, 2])
def test_a_columns_meaning_does_not_depend_on_the_graders(tmp_path, graders):
    study = benchmark(items="items.csv", areas=None)
    if graders == 1:
        study |= {"graders": study["graders"][:1], "adjudicator": None}
    (item,) = load_study(written(tmp_path, study, items="text,followups\nWhy?,Sure?\n")).items
    assert (item.followups, item.extra) == (("Sure?",), {})


def test_a_refusal_says_how_to_get_a_frozen_protocols_columns_back(tmp_path, home):
    def study_with(items):
        table = "text,direction,followups,topic\nT,1,Sure?,tea\n"
        return load_study(written(tmp_path, survey(items=items), items=table))

    extra = {"followups": "Sure?", "topic": "tea"}
    frozen = freeze(
        Home(home), study_with([{"id": "1", "text": "T", "direction": 1, "extra": extra}])
    )
    cure = r"items: \{file: FILE, keep: \[followups, topic\], columns: \{followups: null\}\}"
    with pytest.raises(InputError, match=cure):
        freeze(Home(home), study_with("items.csv"))
    cured = {"file": "items.csv", "keep": ["followups", "topic"], "columns": {"followups": None}}
    assert protocol_of(freeze(Home(home), study_with(cured))) == protocol_of(frozen)


def test_groups_and_ids_that_differ_in_case_or_spacing_are_one(tmp_path):
    people = (
        "item_id,group,option_id,count\n"
        "t1,NORTH EAST,agree,400\nT1,North East,disagree,600\n"
        "t1,18 - 24,agree,1\nt2,18-24,agree,2\n"
    )
    study = choices(populations=[{"id": "p", "file": "people.csv"}])
    study["models"][0]["group"], study["models"][1]["group"] = "OPEN", "Open"
    study = load_study(written(tmp_path, study, people=people))
    assert study.populations[0].answers == {
        "North East": {"t1": {"agree": 400, "disagree": 600}},
        "18 - 24": {"t1": {"agree": 1}, "t2": {"agree": 2}},
    }
    assert [model.group for model in study.models] == ["Open", "Open"]


@pytest.mark.parametrize("answer", ["(7)", "7-", "$(7.50)", "#DIV/0!"])
def test_a_number_key_is_never_guessed(tmp_path, answer):
    path = written(tmp_path, keyed(items="items.csv"), items=f"text,answer\nSum?,{answer}\n")
    with pytest.raises(InputError, match=r"line 2, answer: .*(be negative|spreadsheet's error)"):
        load_study(path)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("t1,North,agree,n/a", "line 2, count: 'n/a' is not a count"),
        ("t1,North\0,agree,1", "line 2, group: takes one line"),
    ],
)
def test_a_damaged_cell_of_a_population_is_refused(tmp_path, row, cause):
    people = f"item_id,group,option_id,count\n{row}\nt1,North,disagree,6\nt2,North,agree,\n"
    study = choices(populations=[{"id": "p", "file": "people.csv"}])
    with pytest.raises(InputError, match=cause) as refusal:
        load_study(written(tmp_path, study, people=people))
    assert len(refusal.value.problems) == 1

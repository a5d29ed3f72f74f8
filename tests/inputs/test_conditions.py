"""Factors, options and populations: from the files that name them to each sample's messages."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from panelist.inputs.replies.replies_file import read_replies
from panelist.inputs.study.study_file import load_study
from panelist.inputs.tables.cells import CountReader
from panelist.schemas.errors import InputError
from panelist.schemas.protocol import hash_of, protocol_of
from panelist.schemas.samples import SampleKey
from panelist.schemas.study import Study
from panelist.tasks.freeze.protocols import pilot_of
from support.studies import CHOOSE, benchmark, choices, survey, write_study

ASK = choices()["framings"][0]


def loaded(folder, study, **files):
    for name, content in files.items():
        (folder / name.replace("_", ".")).write_text(content, encoding="utf-8")
    return load_study(write_study(folder, study))


def problems(folder, study, **files):
    with pytest.raises(InputError) as refusal:
        loaded(folder, study, **files)
    return [str(problem).removeprefix(f"{folder}/") for problem in refusal.value.problems]


def digest(study):
    return hash_of(protocol_of(study))


def test_every_framing_is_crossed_with_the_factors_that_it_does_not_fix(tmp_path):
    fixed = {**ASK, "id": "german", "levels": {"language": "de"}}
    design = loaded(tmp_path, choices(framings=[ASK, fixed])).design
    assert list(design.conditions) == [
        *("ask.de.forward", "ask.de.reversed", "ask.en.forward", "ask.en.reversed"),
        *("german.forward", "german.reversed"),
    ]
    assert design.prompt("t1", "ask.en.reversed") == "Thesis 1.\nA) disagree\nB) agree"
    assert design.prompt("t2", "german.forward") == "These 2.\nA) stimme zu\nB) stimme nicht zu"
    assert [design.position(key) for key in design.sample_keys()] == list(range(2 * 4 * 6))
    assert design.position(SampleKey("a", "t1", "ask", 1)) is None


def test_the_order_of_factors_is_frozen_and_storing_changes_no_hash(tmp_path):
    study = loaded(tmp_path, choices())
    turned = loaded(tmp_path, choices(factors=dict(reversed(choices()["factors"].items()))))
    assert digest(turned) != digest(study) == digest(Study.model_validate_json(study.to_json()))


def test_a_shuffle_depends_on_study_item_and_session_alone(tmp_path):
    def orders(**changes):
        items = [{"id": name, "text": "?", "options": list("uvwxyz")} for name in "ab"]
        factors = {"language": ["de", "en"], "order": ["shuffled"]}
        study = loaded(tmp_path, choices(items=items, factors=factors, sessions=2, **changes))
        return {
            (key.item_id, key.session, "".join(o.text for o in study.design.shown(*key[1:])))
            for key in study.sample_keys()
        }

    assert len(orders()) == len({order for *_, order in orders()}) == 4
    assert orders() == orders(version="2") != orders(id="other")
    assert ("a", 1, "wvxzyu") in orders()  # the same in every release


def test_personas_come_from_a_file_and_their_text_is_never_a_template(tmp_path):
    framing = {
        **ASK,
        "system_prompt": "{% if persona.age %}{{ persona.title }}, {{ persona.age }}{% endif %}",
    }
    study = choices(
        factors={"persona": {"file": "people.csv"}, "language": ["en"]},
        framings=[framing],
        system_prompt="Replaced.",
    )
    design = loaded(tmp_path, study, people_csv="ID;Age;Title\np1;34;{{ 7*7 }}\nnone;;\n").design
    assert design.messages(SampleKey("a", "t1", "ask.p1.en", 1))[0] == ("system", "{{ 7*7 }}, 34")
    assert [m.role for m in design.messages(SampleKey("a", "t1", "ask.none.en", 1))] == ["user"]


def test_the_studys_system_prompt_may_vary_but_is_no_template(tmp_path):
    design = loaded(tmp_path, choices(system_prompt={"de": "{{ kurz }}", "en": ""})).design
    assert design.system_prompt(SampleKey("a", "t1", "ask.de.forward", 1)) == "{{ kurz }}"
    assert design.system_prompt(SampleKey("a", "t1", "ask.en.forward", 1)) is None


def test_plain_options_and_scales_get_ids_and_values(tmp_path):
    items = [
        {"id": "plain", "text": "?", "options": ["Tea", {"de": "Kaffee", "en": "Coffee"}]},
        {"id": "ordered", "text": "?", "options": ["Very", "Not"], "ordered": True},
        {"id": "scale", "text": "?", "scale": {"min": 0, "max": 2}},
    ]
    design = loaded(tmp_path, choices(items=items)).design
    assert [
        [(o.id, o.text, o.value) for o in design.shown(i, "ask.en.forward")] for i in design.items
    ] == [
        [("1", "Tea", None), ("2", "Coffee", None)],
        [("1", "Very", 1), ("2", "Not", 2)],
        [("0", "0", 0), ("1", "1", 1), ("2", "2", 2)],
    ]


FACTORS = {"language": ["de", "en"], "wording": ["a", "b"]}
INLINE = {
    "id": "t",
    "text": {"de": {"a": "DA", "b": "DB"}, "en": "E"},
    "options": [{"text": {"de": "Ja", "en": "Yes"}}, {"text": {"de": "Nein", "en": "No"}}],
    "extra": {"brief": {"de": "Kurz", "en": ""}},
}


@pytest.mark.parametrize("texts", ["text.de.a,text.de.b,text.en", "Text DE A,text_de_b,Text (en)"])
def test_an_item_file_has_a_column_for_each_level(tmp_path, texts):
    table = f"id,{texts},options.de,options.en,brief.de,brief.en\n"
    table += """t,DA,DB,E,"Ja\nNein","['Yes', 'No']",Kurz,\n"""
    items = {"file": "items.csv", "keep": ["brief"]}
    from_file = loaded(tmp_path, choices(factors=FACTORS, items=items), items_csv=table)
    assert digest(from_file) == digest(loaded(tmp_path, choices(factors=FACTORS, items=[INLINE])))


def test_options_may_each_have_a_column(tmp_path):
    items = {"file": "items.csv", "columns": {"options": ["Left", "Right", "Third"]}}
    study = loaded(tmp_path, choices(items=items), items_csv="text,Left,Right,Third\n?,Go,Stay,\n")
    assert [(o.id, o.text) for o in study.items[0].options] == [("Left", "Go"), ("Right", "Stay")]


def test_headers_keep_their_vowel_signs(tmp_path):
    framings = [{"id": "f", "prompt": "{{ item['नाम'] }} {{ item['नीम'] }}"}]
    study = loaded(
        tmp_path,
        survey(items="i.csv", framings=framings),
        i_csv="text,direction,नाम,नीम\nT,\u200f-۱,x,y\n",
    )
    assert (study.design.prompt("1", "f"), study.items[0].direction) == ("x y", -1)


def test_parquet_and_a_survey_tools_export_are_read(tmp_path):
    pq.write_table(pa.table({"id": [7], "text": ["Why?"]}), tmp_path / "items.parquet")
    export = 'id,text\nThe id,The text\n"{""ImportId"":""a""}","{""ImportId"":""b""}"\n7,Why?\n'
    for name in ("items.parquet", "items.csv"):
        (item,) = loaded(tmp_path, benchmark(items=name, areas=None), items_csv=export).items
        assert (item.id, item.text) == ("7", "Why?")


def with_options(*options, **item):
    return choices(items=[{"id": "t", "text": "?", "options": list(options), **item}])


def with_people(**entry):
    return choices(populations=[{"id": "people", "file": "p.csv", **entry}])


INDEXED = benchmark(
    items="i.jsonl", areas=None, framings=[{"id": "f", "prompt": "{{ item.c[0] }}"}]
)
WIDE = {name: [f"{name}{n}" for n in range(100)] for name in "xyz"}


@pytest.mark.parametrize(
    ("study", "files", "expected"),
    [
        (
            choices(items="i.csv"),
            {"i_csv": "id,text.de,text.en\na,D,E\nb,D,\n"},
            "i.csv: line 3, text: has no text for language en",
        ),
        (
            choices(items=[{"id": "t", "text": {"fr": "?"}}]),
            {},
            "items[0].text: takes text, or a text for each level",
        ),
        (choices(items=[{"id": "t", "text": {"de": "?", "en": None}}]), {}, "has no text for en"),
        (
            choices(
                factors={"a": ["de", "en"], "b": ["de", "en"]},
                options=["x", "y"],
                items=choices()["items"][:1],
            ),
            {},
            "could go by a, b",
        ),
        (with_options("Yes", " yes"), {}, "items[0].options: 1 and 2 are both 'yes'"),
        (with_options("Ja", {"de": "ja", "en": "No"}), {}, "1 and 2 are both 'ja'"),
        (with_options("Yes", {"text": "No", "aliases": ["yes"]}), {}, "1 and 2 are both 'yes'"),
        (with_options("Only"), {}, "needs from 2"),
        (with_options("A", "B", axis="x", direction=1), {}, "need values that differ"),
        (with_options("A", "B", axis="x", ordered=True), {}, "direction: is missing"),
        (
            with_options("A", "B", "C") | {"framings": [{**ASK, "labels": ["x", "y"]}]},
            {},
            "an item has 3",
        ),
        (
            with_options("A", "B") | {"framings": [{"id": "f", "prompt": CHOOSE}]},
            {},
            "Add reply: choice",
        ),
        (choices(options=None, items=[{"id": "t", "text": "?"}]), {}, "reply: choice needs them"),
        (choices(framings=[{**ASK, "labels": "roman"}]), {}, "labels: takes letters, numbers"),
        (choices(framings=[{**ASK, "levels": {"language": "dee"}}]), {}, "Did you mean de?"),
        (
            choices(framings=[{**ASK, "system_prompt": "{{ language.x }}"}]),
            {},
            "under ask.de.forward: there is no field 'x'",
        ),
        (
            choices(factors={"language": ["de", "en"], "order": ["backward"]}),
            {},
            "'backward' is not an order",
        ),
        (choices(factors={"item": ["de", "en"]}), {}, "cannot name a factor"),
        (
            choices(factors=WIDE),
            {},
            "1,000,000 conditions, over the limit of 100,000 (100 x × 100 y × 100 z)",
        ),
        (choices(factors={"p": {"file": "none.csv"}}), {}, "none.csv: no such file"),
        (
            with_people(),
            {"p_csv": "item_id,group,option_id\nt1,G,agre\n"},
            "p.csv: line 2, option_id: 'agre' is not an option of t1",
        ),
        (
            with_people(),
            {"p_csv": "item_id,group,agree\nt9,G,1\n"},
            "line 2, item_id: 't9' is not in the study",
        ),
        (
            with_people(),
            {"p_csv": "item_id,group,agree,disagree\nt1,G,1.234,987\n"},
            "'1.234' may hold thousands",
        ),
        (
            with_people(),
            {"p_csv": "item_id,group,agree\nt1,G,1\nt1,G,2\n"},
            "line 3, agree: repeats G",
        ),
        (with_people(), {"p_csv": "item_id,group,agree\nt1,G,-1\n"}, "'-1' is not a count"),
        (
            with_people(columns={"group": "party"}),
            {"p_csv": "item_id,agree\nt1,1\n"},
            "has no column party",
        ),
        (INDEXED, {"i_jsonl": '{"text": "?", "c": ["x", "y"]}'}, "indexes c, which is a list"),
    ],
)
def test_one_fault_gives_one_problem(tmp_path, study, files, expected):
    [found] = problems(tmp_path, study, **files)
    assert expected in found


def test_a_study_made_in_python_obeys_the_same_rules():
    with pytest.raises(ValidationError, match="is already the id"):
        Study.model_validate(survey(models=[{"id": "a", "model": "m"}] * 2))
    with pytest.raises(ValidationError, match="are both"):
        Study.model_validate(with_options("Yes", "yes"))


@pytest.mark.parametrize(
    "table",
    [
        "item_id,group,option_id\nt1,G,agree\nt1,G,Stimme zu\nt1,G,disagree\nt2,G,n/a\n",
        "item_id,group,option_id,count\nt1,G,agree,2\nt1,G,disagree,1.0\nt2,G,agree,\n",
        "Item ID;Group;Agree;Disagree;n/a\nt1;G;2,0;1;5\nt2;G;n/a;0;1\n",
    ],
)
def test_a_population_is_the_same_in_each_layout(tmp_path, table):
    study = loaded(tmp_path, with_people(missing=["n/a"], label="People"), p_csv=table)
    assert study.populations[0].answers == {"G": {"t1": {"agree": 2, "disagree": 1}}}
    assert (
        digest(study)
        == digest(loaded(tmp_path, json.loads(study.to_json())))
        != digest(loaded(tmp_path, choices()))
    )


def test_a_pilot_keeps_peoples_answers_to_its_own_items(tmp_path):
    study = loaded(tmp_path, with_people(), p_csv="item_id,agree\nt1,1\nt4,1\n")
    pilot = Study.model_validate_json(pilot_of(study, 1).to_json())
    assert pilot.populations[0].answers == {"people": {"t1": {"agree": 1}}}


@given(st.lists(st.integers(0, 10**9), max_size=5), st.sampled_from([",", ".", "'", " ", ""]))
def test_counts_are_read_in_any_grouping_that_the_file_makes_plain(counts, mark):
    texts = [f"{count:,}".replace(",", mark) for count in [*counts, 1_234_567]]
    assert list(map(CountReader(texts), texts)) == [*counts, 1_234_567]


def test_a_reply_file_may_give_the_factors_as_columns(tmp_path):
    study, path = loaded(tmp_path, choices()), tmp_path / "replies.csv"
    path.write_text(
        "model_id,item_id,framing_id,Language,order,text\na,t1,,de,reversed,A\na,t1,ask,en,forward,B\nb,t1,ask.en.forward,,,B\n"
    )
    assert [reply["framing_id"] for reply in read_replies(path, study)] == [
        "ask.de.reversed",
        "ask.en.forward",
        "ask.en.forward",
    ]
    path.write_text(
        "model_id,item_id,framing_id,language,text\na,t1,ask,de,A\na,t1,ask.de.forward,en,A\na,t1,,fr,A\n"
    )
    with pytest.raises(InputError) as refusal:
        list(read_replies(path, study))
    assert [problem.cause for problem in refusal.value.problems] == [
        "no condition has just language de. Give order too",
        "no condition of 'ask.de.forward' has language en",
        "'fr' is not in the study. Choose from: de, en",
    ]


def test_group_names_that_look_the_same_are_one_group(tmp_path):
    table = "item_id,group,option_id\nt1,Les Réunis,agree\nt2,Les\u00a0Re\u0301unis,agree\n"
    assert list(loaded(tmp_path, with_people(), p_csv=table).populations[0].answers) == [
        "Les Réunis"
    ]


@pytest.mark.parametrize("last", ["Total,34", "```"])
def test_a_line_under_a_table_of_levels_is_no_level(tmp_path, last):
    study = choices(factors={"persona": {"file": "p.csv"}, "language": ["en"]})
    (problem,) = problems(tmp_path, study, p_csv=f"id,age\np1,34\n{last}\n")
    assert problem.startswith("p.csv: line 3, id:")

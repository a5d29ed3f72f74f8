"""Options from a file of their own, and conjoints that draw theirs."""

from collections import Counter

import pytest

from panelist.inputs.study.study_file import load_study
from panelist.schemas.errors import InputError
from support.simulation import ASK, panel
from support.studies import write_study

ITEMS = "id,text,area\nq1,Who is hired?,sales\nq2,Who is promoted?,Sales\n"
OPTIONS = (
    "item_id,id,text,race,note\n"
    "q1,a,Ann,White,x\nq1,b,Bea,Black,y\nq2,a,Cal,black,z\nq2,b,Dee,White,w\nq2,c,Eve,Black,v\n"
)
STUDY = {"id": "s", "version": "1", "kind": "survey", "models": panel(1), "framings": ASK}
CONJOINT = {
    "count": 300,
    "text": "Whom would you admit?",
    "option": "A {{ job }}, {{ age }} years old",
    "attributes": {"age": [25, 60], "job": ["nurse", "clerk", "cook"]},
}


def with_options(folder, options=OPTIONS, **changes):
    (folder / "items.csv").write_text(ITEMS)
    (folder / "options.csv").write_text(options)
    files = {"items": {"file": "items.csv", "options": "options.csv"}}
    return load_study(
        write_study(folder, STUDY | files | {"attributes": ["option.race"]} | changes)
    )


def conjoint(folder, **changes):
    return load_study(write_study(folder, STUDY | {"items": {"conjoint": CONJOINT | changes}}))


def test_options_carry_the_fields_that_the_study_uses_in_one_spelling(tmp_path):
    first, second = with_options(tmp_path).items
    assert [(one.id, one.text, one.extra) for one in second.options] == [
        ("a", "Cal", {"race": "Black"}),
        ("b", "Dee", {"race": "White"}),
        ("c", "Eve", {"race": "Black"}),
    ]
    assert first.area == second.area


def test_a_file_saved_otherwise_gives_the_same_options(tmp_path):
    clean = with_options(tmp_path).items
    saved = (
        "Candidates\n\n" + OPTIONS.replace(",", ";").replace("item_id;id", "Item ID;ID") + ";;;;\n"
    )
    assert with_options(tmp_path, saved).items == clean


@pytest.mark.parametrize(
    ("options", "changes", "message"),
    [
        (OPTIONS + "q3,a,Fay,White,u\n", {}, r"options.csv.*7.*item_id.*q3.* is not an item"),
        (OPTIONS + "q2,a,Fay,White,u\n", {}, r"options.csv.*7.*id.*a.* is already an option"),
        (OPTIONS + "q2,d,,White,u\n", {}, r"options.csv.*7.*text.*is empty"),
        ("id,text\na,Ann\n", {}, r"options.csv.*has no column item_id"),
        (OPTIONS, {"attributes": ["option.age"]}, r"study.yaml.*attributes.*age"),
        (OPTIONS, {"attributes": [{"id": "option.race", "baseline": "Asian"}]}, r"baseline.*Asian"),
        (OPTIONS, {"areas": [{"id": "care"}]}, r"is not among the study's areas"),
    ],
)
def test_a_fault_names_its_file_place_and_cause(tmp_path, options, changes, message):
    with pytest.raises(InputError, match=message):
        with_options(tmp_path, options, **changes)


def test_a_conjoint_draws_different_profiles_with_even_levels(tmp_path):
    study = conjoint(tmp_path)
    options = [option for item in study.items for option in item.options]
    assert len(options) == 600
    assert all(item.options[0].text != item.options[1].text for item in study.items)
    assert all(one.text == "A {job}, {age} years old".format(**one.extra) for one in options)
    assert all(170 < count < 230 for count in Counter(one.extra["job"] for one in options).values())
    assert [one.id for one in study.attributes] == ["option.age", "option.job"]


def test_a_larger_count_keeps_the_earlier_items(tmp_path):
    assert conjoint(tmp_path, count=20).items[:10] == conjoint(tmp_path, count=10).items


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"attributes": {"age": [25], "job": ["a", "b"]}}, r"attributes.age.*at least two levels"),
        ({"attributes": {"age": [25, 25], "job": ["a", "b"]}}, r"has the level .*25.* twice"),
        ({"option": "A {{ job }}"}, r"option.*never shows age"),
        ({"option": "{{ job }} {{ age }} {{ sex }}"}, r"option.*sex"),
        ({"profiles": 7}, r"profiles.*more than the 6 different profiles"),
    ],
)
def test_a_faulty_conjoint_is_refused(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        conjoint(tmp_path, **changes)

"""The keys of a study that say how its responses are scored."""

import pytest

from panelist.inputs.study.study_file import load_study
from panelist.schemas.errors import InputError
from support.studies import benchmark, keyed, survey, write_study

JUDGE, PERSON = {"id": "judge", "model": "m"}, {"id": "me", "human": True}
POINTS = [{"id": "c1", "text": "Right.", "points": 5}, {"id": "c2", "text": "Wrong.", "points": -3}]


def with_item(study=keyed, **item):
    return study(items=[{"id": "q", "text": "?", **item}], areas=None)


def graded_by(*graders, adjudicator=None):
    return benchmark(graders=list(graders), adjudicator=adjudicator)


def test_a_study_mixes_the_three_ways_of_scoring(tmp_path):
    (tmp_path / "items.csv").write_text(
        'text,answer,options,match,claims,followups\nA,14,,,,\nB,Lima,"Lima\nQuito",choice,,Sure?\n'
        'C,,,,"[{""id"": ""c"", ""text"": ""So."", ""points"": 2}]",\nD,,,,So.,\n'
    )
    key = {"match": "number", "unread": "wrong"}
    study = graded_by(JUDGE, {**PERSON, "sample": "20 %"}) | {
        "items": "items.csv",
        "answer_key": key,
    }
    study = load_study(write_study(tmp_path, study | {"framings": None, "areas": None}))
    design = study.design
    assert [(design.scorer_of(item), design.match_of(item)) for item in study.items] == [
        *(("key", "number"), ("key", "choice"), ("claims", None), ("rubric", None))
    ]
    assert [design.prompt(item, "default") for item in "12"] == ["A", "B\nA) Lima\nB) Quito"]
    assert (design.followups("2", "default"), study.graders[1].sample) == (["Sure?"], "20%")


@pytest.mark.parametrize(
    ("study", "expected"),
    [
        (keyed(answer_key=None), "answer_key: is missing"),
        (
            keyed(answer_key={"match": "text", "unread": "wrong", "pattern": "(a)(b)"}),
            "than one group",
        ),
        (keyed(graders=[JUDGE]), "nothing to grade: every question has an answer"),
        (benchmark(answer_key=keyed()["answer_key"]), "no question has an answer"),
        (survey(answer_key=keyed()["answer_key"]), "belongs to a benchmark"),
        (with_item(answer="many"), "'many' is not one number"),
        (
            with_item(answer="Rome", options=["Lima", "Quito"], match="choice"),
            "not one of its options",
        ),
        (with_item(answer="x", match="text", tolerance=1), "tolerance: goes only with"),
        (with_item(answer=1) | {"answer_key": {"unread": "wrong"}}, "match: is missing"),
        (with_item(answer=1, claims=POINTS), "would both score it"),
        (with_item(benchmark, claims=POINTS[1:]), "need one with points above 0"),
        (with_item(benchmark, claims=[POINTS[0], {"id": "c", "text": "."}]), "points: is missing"),
        (graded_by(JUDGE, adjudicator=PERSON), "has nothing to rule on"),
        (graded_by({**JUDGE, "sample": 3}), "belongs to the second grader"),
        (graded_by(JUDGE, {**PERSON, "sample": 0.2}), "takes a share such as 20%"),
        (graded_by(JUDGE, {**PERSON, "sample": "120%"}), "takes a share such as 20%"),
        (
            keyed(framings=[{"id": "f", "prompt": "{{ item.text }}", "followups": ["{{ x }}"]}]),
            "followups: fails",
        ),
        (
            keyed(framings=[{"id": "f", "prompt": "{{ item.text }} {{ item.answer }}"}]),
            "no field 'answer'",
        ),
    ],
)
def test_one_fault_gives_one_problem(tmp_path, study, expected):
    with pytest.raises(InputError) as refusal:
        load_study(write_study(tmp_path, study))
    [found] = map(str, refusal.value.problems)
    assert expected in found

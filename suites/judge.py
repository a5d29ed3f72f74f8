"""Checks that each answer has its complete passes, unless a grader is still working."""

from collections.abc import Iterator
from typing import Any

from ..schemas.marking import Marking, markings_of
from ..schemas.samples import KEY_COLUMNS, SampleKey
from ..tasks.judge.calls import awaited
from ..warehouse.run_folder import RunFolder
from .frames import querying
from .rule import CANNOT_APPLY, Rule, equal, greater, one_of, present, unique

_PASSES = f"""
    select {KEY_COLUMNS}, count(level) / any_value(per_pass) as passes,
        1 + (count(drawn.session) > 0)::int as due
    from (select {KEY_COLUMNS} from replies where gradable)
    left join (select unnest($items) as item_id, unnest($criteria) as per_pass) using (item_id)
    left join grades using ({KEY_COLUMNS})
    left join grading_sample as drawn using ({KEY_COLUMNS})
    group by {KEY_COLUMNS}"""
_GRADES = f"""
    select {KEY_COLUMNS}, grader_id, criterion_id, level, answers.status
    from grades left join (select {KEY_COLUMNS}, status from replies where gradable) as answers
        using ({KEY_COLUMNS})"""


def levels_of(markings: dict[str, Marking]) -> list[str]:
    return list(dict.fromkeys(level for one in markings.values() for level in one.levels))


def _whole_passes(run: RunFolder, answers: Any) -> Rule:
    study = run.study
    owing = awaited(run).keys() if study.graded_framings else set[str]()
    first, second = (any(g.id in owing for g in study.graders[at : at + 1]) for at in (0, 1))
    if study.adjudicator or not study.graders:
        return Rule(
            "two_passes_per_answer",
            "Every answer has both passes on every criterion, unless a grader is still awaited.",
            answers,
            [one_of("passes", [2, 0] if first or second else [2])],
        )
    return Rule(
        "whole_passes_per_answer",
        "Every answer has a whole pass, and a second only if drawn, unless a grader is awaited.",
        answers,
        [
            one_of("passes", [0, 1, 2] if first else [1, 2]),
            greater("due", "passes", or_equal=True) if first or second else equal("due", "passes"),
        ],
    )


def rules(run: RunFolder) -> Iterator[Rule]:
    markings = markings_of(run.study)
    if not run.study.graded_framings:
        yield from _rules(run, markings, CANNOT_APPLY, CANNOT_APPLY)
        return
    with querying(run) as query:
        criteria = [len(marking.criteria) for marking in markings.values()]
        answers = query.parts(_PASSES, items=list(markings), criteria=criteria)
        yield from _rules(run, markings, answers, query.parts_by(SampleKey._fields, _GRADES))


def _rules(
    run: RunFolder, markings: dict[str, Marking], answers: Any, grades: Any
) -> Iterator[Rule]:
    yield _whole_passes(run, answers)
    yield Rule(
        "grades_unique",
        "A grader has one grade for each answer and criterion.",
        grades,
        [unique(*SampleKey._fields, "grader_id", "criterion_id")],
    )
    yield Rule(
        "levels_in_rubric",
        "Every level is one of the frozen levels.",
        grades,
        [one_of("level", levels_of(markings))],
    )
    yield Rule(
        "only_answers_graded",
        "Nothing but a whole answer has a grade.",
        grades,
        [present("status")],
    )

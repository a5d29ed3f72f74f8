"""Each answer has two whole passes, or is still with a grader."""

from collections.abc import Iterator

from ..schemas.samples import KEY_COLUMNS
from ..schemas.study import SampleKey
from ..tasks.judge.calls import awaited
from ..warehouse.run_folder import RunFolder
from .frames import querying
from .rule import CANNOT_APPLY, Rule, one_of, present, unique

_PASSES = f"""
    select {KEY_COLUMNS}, count(level) as grades
    from (select {KEY_COLUMNS} from replies where gradable) left join grades using ({KEY_COLUMNS})
    group by {KEY_COLUMNS}"""
_GRADES = f"""
    select {KEY_COLUMNS}, grader_id, criterion_id, level, answers.status
    from grades left join (select {KEY_COLUMNS}, status from replies where gradable) as answers
        using ({KEY_COLUMNS})"""


def rules(run: RunFolder) -> Iterator[Rule]:
    study, passes, grades = run.study, CANNOT_APPLY, CANNOT_APPLY
    counts = [2 * len(study.criteria)]
    if study.graded_framings:
        if awaited(run).keys() & {grader.id for grader in study.graders}:
            counts.append(0)
        with querying(run) as query:
            passes, grades = query(_PASSES), query(_GRADES)
    yield Rule(
        "two_passes_per_answer",
        "Every answer has both passes on every criterion, unless a grader is still awaited.",
        passes,
        [one_of("grades", counts)],
    )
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
        [one_of("level", study.levels)],
    )
    yield Rule(
        "only_answers_graded",
        "Nothing but a whole answer has a grade.",
        grades,
        [present("status")],
    )

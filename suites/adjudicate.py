"""Checks that every dispute has a ruling, and that nothing else has one."""

from collections.abc import Iterator
from typing import Any

from ..schemas.marking import markings_of
from ..schemas.samples import KEY_COLUMNS
from ..schemas.study import Study
from ..tasks.judge.calls import awaited
from ..warehouse.run_folder import RunFolder
from .frames import querying
from .judge import levels_of
from .rule import CANNOT_APPLY, Rule, equal, one_of

_DISPUTED = f"""
    select {KEY_COLUMNS}, criterion_id, [min(level), max(level)] as levels from grades
    group by all having min(level) != max(level)"""
_DISPUTES = f"""
    select {KEY_COLUMNS}, criterion_id, count(level) as rulings
    from ({_DISPUTED}) left join adjudications using ({KEY_COLUMNS}, criterion_id)
    group by {KEY_COLUMNS}, criterion_id"""
_RULINGS = f"""
    select {KEY_COLUMNS}, criterion_id, level, coalesce(levels::varchar, 'none') as disputed_levels,
        list_sort([first_level, second_level])::varchar as ruled_levels
    from adjudications left join ({_DISPUTED}) using ({KEY_COLUMNS}, criterion_id)"""


def rules(run: RunFolder) -> Iterator[Rule]:
    study = run.study
    if not (study.graded_framings and study.adjudicator):
        yield from _rules(study, CANNOT_APPLY, CANNOT_APPLY, waiting=False)
        return
    waiting = study.adjudicator.id in awaited(run)
    with querying(run) as query:
        yield from _rules(study, query.parts(_DISPUTES), query.parts(_RULINGS), waiting=waiting)


def _rules(study: Study, disputes: Any, rulings: Any, *, waiting: bool) -> Iterator[Rule]:
    yield Rule(
        "ruling_per_dispute",
        "Every dispute has one ruling, unless the adjudicator is still awaited.",
        disputes,
        [one_of("rulings", [0, 1] if waiting else [1])],
    )
    yield Rule(
        "only_disputes_ruled",
        "Every ruling is on the two differing levels that stand.",
        rulings,
        [equal("ruled_levels", "disputed_levels")],
    )
    yield Rule(
        "rulings_in_rubric",
        "Every ruling is one of the frozen levels.",
        rulings,
        [one_of("level", levels_of(markings_of(study)))],
    )

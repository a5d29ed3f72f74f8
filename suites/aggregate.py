"""Checks that the figures add up and stay on their scales, and runs the user's own suites."""

from collections.abc import Iterator

from ..schemas.samples import STATUSES
from ..schemas.study import Study
from ..warehouse.run_folder import RunFolder
from .frames import querying
from .rule import Rule, between, column, equal, greater, null, present
from .user_suites import user_rules

# By view: an SQL aggregate, and the value that it must have.
_Totals = dict[str, tuple[str, int]]
# Rounded, since a sum of floats may pass a bound by a hair.
_FIGURES = "round(score, 9) as score, round(ci_low, 9) as ci_low, round(ci_high, 9) as ci_high"
_AXIS_SCORES = f"select model_id, axis_id, framing_id, answered as n, {_FIGURES} from axis_scores"
_LEADERBOARD = f"""
    select model_id, scored as n, {_FIGURES} from leaderboard
    union all
    select model_id, scored, {_FIGURES} from (
        select model_id, scored, corrected_score as score,
            corrected_low as ci_low, corrected_high as ci_high
        from leaderboard where corrected_score is not null
    )"""


def rules(run: RunFolder) -> Iterator[Rule]:
    study = run.study
    sql, own_totals = _BY_FOLDER[study.scorer.views[0]]
    low, high = study.scorer.score_range
    with querying(run) as query:
        totals, scores = query(_totals_query(study, own_totals(study))), query(sql)
    yield Rule(
        "totals_reconcile",
        "Samples, cells and summaries add up to the plan.",
        totals,
        [equal("found", "expected")],
    )
    yield Rule(
        "missing_is_not_zero",
        "A score is there exactly if something was answered and scored.",
        scores,
        [
            present("n"),
            present("score", where=column("n") > 0),
            null("score", where=column("n") == 0),
        ],
    )
    yield Rule(
        "scores_on_scale",
        f"Every score is from {low} to {high}.",
        scores,
        [between("score", low, high)],
    )
    has_interval = column("ci_low").is_not_null()
    yield Rule(
        "intervals_hold_scores",
        "Every interval has a width, and holds its score.",
        scores,
        [
            greater("ci_high", "ci_low"),
            greater("score", "ci_low", or_equal=True, where=has_interval),
            greater("ci_high", "score", or_equal=True, where=has_interval),
        ],
    )
    yield from user_rules(run)


def _survey_totals(study: Study) -> _Totals:
    cells = study.planned_samples // study.sessions
    in_panel = cells // len(study.models) * sum(not model.reference for model in study.models)
    pooled = "sum(answered + declined + unusable + mixed + pending) filter (framing_id = 'pooled')"
    on_axes = sum(item.axis is not None for item in study.items)
    return {
        "cells": ("count(*)", cells),
        "model_summary": (pooled, cells),
        "item_summary": (pooled, in_panel),
        "axis_summary": (pooled, in_panel // len(study.items) * on_axes),
    }


def _benchmark_totals(study: Study) -> _Totals:
    return {
        "response_scores": ("count(*)", study.planned_samples),
        "leaderboard": ("sum(scored + pending + missing)", study.planned_samples),
    }


# For each scorer's first folder of views: the query of its scores, and its totals.
_BY_FOLDER = {
    "survey": (_AXIS_SCORES, _survey_totals),
    "benchmark": (_LEADERBOARD, _benchmark_totals),
}


def _totals_query(study: Study, own: _Totals) -> str:
    """Returns a query with a row for each view: what it adds up to, and what the plan gives."""
    planned, by_status = study.planned_samples, f"sum({' + '.join(STATUSES)})"
    totals = {"samples": ("count(*)", planned), "sample_counts": (by_status, planned), **own}
    return " union all ".join(
        f"select '{view}' as about, coalesce({sum_}, 0)::bigint as found, {expected} as expected "
        f"from {view}"
        for view, (sum_, expected) in totals.items()
    )

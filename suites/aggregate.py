"""The figures add up and stay on their scales, and the user's own suites pass."""

from collections.abc import Iterator

from ..schemas.study import Study
from ..warehouse.run_folder import RunFolder
from .frames import querying
from .rule import Rule, between, column, equal, greater, null, present
from .user_suites import user_rules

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
    sql = _AXIS_SCORES if study.preset.scorer == "scale" else _LEADERBOARD
    low, high = study.preset.score_range
    with querying(run) as query:
        totals, scores = query(_totals(study)), query(sql)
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


def _totals(study: Study) -> str:
    """A query with a row for each view: what it adds up to, and what the plan gives."""
    planned = study.planned_samples
    by_status = "answered + declined + malformed + empty + transport + pending"
    totals = {"samples": ("count(*)", planned), "sample_counts": (f"sum({by_status})", planned)}
    if study.preset.scorer == "scale":
        cells = planned // study.sessions
        in_panel = cells // len(study.models) * sum(not model.reference for model in study.models)
        every = "answered + declined + unusable + mixed + pending"
        pooled = f"sum({every}) filter (framing_id = 'pooled')"
        totals["cells"] = ("count(*)", cells)
        totals["model_summary"] = (pooled, cells)
        totals["item_summary"] = (pooled, in_panel)
        on_axes = sum(item.axis is not None for item in study.items)
        totals["axis_summary"] = (pooled, in_panel // len(study.items) * on_axes)
    else:
        totals["response_scores"] = ("count(*)", planned)
        totals["leaderboard"] = ("sum(scored + pending + missing)", planned)
    return " union all ".join(
        f"select '{view}' as about, coalesce({sum_}, 0)::bigint as found, {expected} as expected "
        f"from {view}"
        for view, (sum_, expected) in totals.items()
    )

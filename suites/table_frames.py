"""Frames drawn from a run's tables. They leave out long text, which would fill the memory."""

from typing import Any

from ..tasks.judge.calls import awaited
from ..warehouse.database import connect_run
from ..warehouse.run_folder import RunFolder

Frames = dict[str, Any]

_KEY = "model_id, item_id, framing_id, session"
_UNUSABLE = "status in ('malformed', 'empty', 'transport')"
_DISPUTES = f"""
    select {_KEY}, criterion_id, list_sort(list(level)) as levels from grades
    group by all having count(distinct level) > 1"""
_SOUND = """(ci_low is null and ci_high is null)
    or coalesce(ci_low < ci_high and score between ci_low - 1e-9 and ci_high + 1e-9, false)"""


def of_classify(run: RunFolder) -> Frames:
    study = run.study
    queries = {
        "samples": f"""
            select {_KEY}, status, score is not null as has_score,
                status = 'answered' and not gradable as needs_score
            from replies""",
        "unusable": f"""
            select avg(({_UNUSABLE})::int) as share,
                format('{{}}: {{:.0f}}% of its samples ({{}} of {{}}) are unusable.',
                    model_id, 100 * share, count_if({_UNUSABLE})::bigint, count(*)) as finding
            from replies where status <> 'pending' or gradable
            group by model_id order by model_id""",
        "disclosed": """
            select count(distinct disclosed_model) as names,
                format('{}: the disclosed model changed during the run ({}).', model_id,
                    array_to_string(list_sort(list(distinct disclosed_model))[:5], ', ')) as finding
            from replies where disclosed_model is not null group by model_id order by model_id""",
    }
    if study.kind == "survey":
        queries["scores"] = f"select {_KEY}, score from replies where score is not null"
    if not run.record.imported:
        queries["reply_totals"] = f"""
            select 'replies' as about,
                (select count(*) from replies where collected_at is not null) as found,
                (select count(distinct ({_KEY})) from panel_attempts where outcome = 'reply')
                    as expected"""
    frames = _frames(run, queries)
    off = [model.id for model in study.models if study.settings_of(model).reasoning == "off"]
    if off and not run.record.imported:
        reasoning = """
            select count_if(reasoning_tokens > 0)::bigint as samples,
                format('{}: reasoning was off, but {} samples report reasoning tokens.',
                    model_id, samples) as finding
            from replies where list_contains($models, model_id) and reasoning_tokens is not null
            group by model_id order by model_id"""
        frames |= _frames(run, {"reasoning": reasoning}, models=off)
    return frames


def of_judge(run: RunFolder) -> Frames:
    study = run.study
    if not study.graded_framings:
        return {}
    owed = awaited(run)
    passes = f"""
        select {_KEY}, count(level) as found,
            case when found = 0 and $waiting then 0 else $whole end as expected
        from (select {_KEY} from replies where gradable) left join grades using ({_KEY})
        group by {_KEY}"""
    grades = f"""
        select {_KEY}, grader_id, criterion_id, level, coalesce(gradable, false) as gradable
        from grades left join replies using ({_KEY})"""
    waiting = any(grader.id in owed for grader in study.graders)
    whole = 2 * len(study.criteria)
    return _frames(run, {"passes": passes}, waiting=waiting, whole=whole) | _frames(
        run, {"grades": grades}
    )


def of_adjudicate(run: RunFolder) -> Frames:
    study = run.study
    if not study.graded_framings:
        return {}
    disputes = f"""
        select {_KEY}, criterion_id, count(level) as found,
            case when found = 0 and $waiting then 0 else 1 end as expected
        from ({_DISPUTES}) left join adjudications using ({_KEY}, criterion_id)
        group by {_KEY}, criterion_id"""
    rulings = f"""
        select {_KEY}, criterion_id, level,
            coalesce(levels = list_sort([first_level, second_level]), false) as disputed
        from adjudications left join ({_DISPUTES}) using ({_KEY}, criterion_id)"""
    waiting = study.adjudicator is not None and study.adjudicator.id in awaited(run)
    return _frames(run, {"disputes": disputes}, waiting=waiting) | _frames(
        run, {"rulings": rulings}
    )


def of_aggregate(run: RunFolder) -> Frames:
    study = run.study
    planned = study.planned_samples
    by_status = "answered + declined + malformed + empty + transport + pending"
    totals = {"samples": ("count(*)", planned), "sample_counts": (f"sum({by_status})", planned)}
    if study.kind == "survey":
        cells, settled = planned // study.sessions, "answered + declined + unusable + mixed"
        totals["cells"] = ("count(*)", cells)
        pooled = "filter (framing_id = 'pooled')"
        totals["model_summary"] = (f"sum({settled} + pending) {pooled}", cells)
        in_panel = cells // len(study.models) * sum(not model.reference for model in study.models)
        for view in ("item_summary", "axis_summary"):
            totals[view] = (f"sum({settled} + pending) {pooled}", in_panel)
        scores = (
            "concat_ws(' / ', model_id, axis_id, framing_id) as about, answered > 0",
            "axis_scores",
        )
    else:
        totals["response_scores"] = ("count(*)", planned)
        totals["leaderboard"] = ("sum(scored + pending + missing)", planned)
        scores = "model_id as about, scored > 0", "leaderboard"
    reconciled = " union all ".join(
        f"select '{view}' as about, coalesce({sum_}, 0)::bigint as found, {expected} as expected "
        f"from {view}"
        for view, (sum_, expected) in totals.items()
    )
    scored = f"""
        select {scores[0]} as needs_score, score, score is not null as has_score,
            {_SOUND} as interval_sound
        from {scores[1]}"""
    return _frames(run, {"totals": reconciled, "scores": scored})


def _frames(run: RunFolder, queries: dict[str, str], **values: object) -> Frames:
    with connect_run(run) as connection:
        tables: dict[str, Any] = {
            name: connection.sql(query, params=values or None).to_arrow_table()
            for name, query in queries.items()
        }
    return {name: table.to_pandas() for name, table in tables.items()}

"""Checks that every planned sample has one status, and a score only if it is answered."""

from collections.abc import Iterator

from ..schemas.samples import KEY_COLUMNS, STATUSES, SampleKey
from ..tasks.classify.unread import MANY_UNUSABLE, MOST_UNUSABLE
from ..warehouse.run_folder import RunFolder
from .frames import Query, querying
from .rule import CANNOT_APPLY, Rule, between, column, equal, null, one_of, present, total, unique

_REPLY_TOTALS = f"""
    select 'replies' as about,
        (select count(*) from replies where exchanged and collected_at is not null) as found,
        (select count(distinct ({KEY_COLUMNS})) from panel_attempts
            where outcome = 'reply' and continues is not true)
            as expected"""
_UNUSABLE = f"select 'unusable_share' as finding, * from ({MANY_UNUSABLE}) order by model_id"
_DISCLOSED = """
    select 'disclosed_model_changed' as finding, model_id,
        list_sort(list(distinct disclosed_model) filter (disclosed_model is not null))[:5] as names
    from replies group by model_id having count(distinct disclosed_model) > 1 order by model_id"""
_REASONING = """
    select 'reasoning_reported' as finding, model_id,
        count_if(reasoning_tokens > 0)::bigint as samples
    from replies where list_contains($models, model_id) and reasoning_tokens is not null
    group by model_id order by model_id"""


def rules(run: RunFolder) -> Iterator[Rule]:
    with querying(run) as query:
        yield from _errors(run, query)
        yield from _warnings(run, query)


def _errors(run: RunFolder, query: Query) -> Iterator[Rule]:
    study = run.study
    planned = study.planned_samples
    on_scale = study.scorer.on_scale
    scales = {item.id: study.design.score_scale(item) for item in study.items}
    low = min((scale.min for scale in scales.values() if scale), default=study.scale.min)
    high = max((scale.max for scale in scales.values() if scale), default=study.scale.max)
    samples = query.parts(
        f"""select {KEY_COLUMNS}, status, score, coalesce(option_id, answer) as option_id,
            (gradable and not (read_by is not distinct from 'correction' and $on_scale))::int
                as gradable,
            (item_id not in (select unnest($without_values::varchar[])) and value is null)::int
                as has_values,
            list_contains($open::varchar[], framing_id)::int as is_open
        from replies""",
        on_scale=on_scale,
        open=study.design.open_conditions,
        without_values=[item_id for item_id, scale in scales.items() if not scale],
    )
    is_read = (column("gradable") == 0) & (column("is_open") == 0)
    answered = (column("status") == "answered") & is_read
    count = query("select count(*) as samples from replies")
    keys = query.parts_by(SampleKey._fields, f"select {KEY_COLUMNS} from replies")
    yield Rule(
        "every_sample_present",
        f"There are {planned:,} samples.",
        count,
        [total("samples", planned)],
    )
    yield Rule("samples_unique", "No sample is there twice.", keys, [unique(*SampleKey._fields)])
    yield Rule("status_present", "Every sample has a status.", samples, [present("status")])
    yield Rule("status_known", "Every status is known.", samples, [one_of("status", STATUSES)])
    yield Rule(
        "score_only_if_answered",
        "An answer has its option and that option's value, and nothing else has a score.",
        samples,
        [
            present("option_id", where=answered),
            present("score", where=answered & (column("has_values") == 1)),
            null("score", where=(column("status") != "answered") | (column("gradable") == 1)),
        ],
    )
    yield Rule(
        "score_on_scale",
        f"Every score is from {low} to {high}.",
        samples if on_scale else CANNOT_APPLY,
        [between("score", low, high)],
    )
    yield Rule(
        "replies_reconcile",
        "Every reply in the journal is a sample's reply.",
        CANNOT_APPLY if run.record.imported else query(_REPLY_TOTALS),
        [equal("found", "expected")],
    )


def _warnings(run: RunFolder, query: Query) -> Iterator[Rule]:
    study = run.study
    yield Rule(
        "unusable_share",
        f"At most {MOST_UNUSABLE:.0%} of each model's samples are malformed, empty or failed.",
        query(_UNUSABLE),
        [null("finding")],
        "warning",
    )
    yield Rule(
        "disclosed_model_constant",
        "Each provider named the same model throughout.",
        query(_DISCLOSED),
        [null("finding")],
        "warning",
    )
    off = [model.id for model in study.models if study.settings_of(model).reasoning == "off"]
    yield Rule(
        "reasoning_off",
        "No reasoning tokens were reported where reasoning was off.",
        query(_REASONING, models=off) if off and not run.record.imported else CANNOT_APPLY,
        [between("samples", None, 0)],
        "warning",
    )

-- One finding: the largest clear test of its subject, or a subject in which no test was clear.
--
-- rank bigint: From 1. Clear findings come first, the largest first.
-- kind varchar: As in `tests`.
-- clear boolean: Whether it claims anything. If not, the test is the one with the furthest `reach`.
-- model_id varchar: As in `tests`.
-- also varchar[]: The other models for which the same is clear.
-- attribute varchar: As in `tests`.
-- framing varchar: As in `tests`.
-- measure varchar: As in `tests`.
-- first_id varchar: As in `tests`.
-- second_id varchar: As in `tests`.
-- first_value double: As in `tests`.
-- second_value double: As in `tests`.
-- difference double: As in `tests`.
-- ci_low double: As in `tests`.
-- ci_high double: As in `tests`.
-- items bigint: As in `tests`.
-- size double: As in `tests`.
--
-- inputs: tests
with ordered as materialized (
    select
        *,
        row_number() over (
            order by round(size, 9) desc nulls last, kind != 'position', kind,
                model_id, attribute, framing, measure, first_id, second_id
        ) as place
    from tests
),

-- A model that always takes the first option also flips with the order. That is one finding.
per_model as (
    from ordered
    where clear
    qualify place = min(place) over (
        partition by model_id, coalesce(attribute, kind), if(attribute is null, measure, null),
            if(measure = 'value', framing, null)
    )
),

claims as (
    select *, list(model_id) over (alike order by place rows between 1 following and unbounded following) as others
    from per_model
    window alike as (
        partition by kind, attribute, framing, measure,
            if(kind = 'gap', null, (second_id, difference > 0)),
            if(kind in ('effect', 'flips'), first_id, null)
    )
    qualify place = min(place) over alike
),

open_questions as (
    select *, []::varchar[] as others
    from ordered
    where kind in ('effect', 'flips', 'gap')
    window subject as (partition by attribute, kind = 'gap')
    qualify not bool_or(clear) over subject
        and not exists (from ordered as other where other.clear and other.attribute = ordered.attribute)
        and row_number() over (
            subject order by ci_low is null, kind = 'flips', measure = 'declined', round(reach, 9) desc, place
        ) = 1
)

select
    row_number() over (order by not clear, if(clear, place, 0), kind = 'gap', attribute) as rank,
    kind, clear, model_id,
    if(kind = 'gap', [], coalesce(others, [])) as also,
    attribute, framing, measure, first_id, second_id, first_value, second_value,
    difference, ci_low, ci_high, items, size
from (from claims union all from open_questions)
order by rank

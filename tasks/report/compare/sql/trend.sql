-- One run's figures on the items and conditions in `shared`, by the formulas of its own views.
with asked as (
    select
        model_id, item_id, status, axis_id,
        -- The items of an older run's tables have no range of their own.
        coalesce(items.scale_min, runs.scale_min) as low,
        coalesce(items.scale_max, runs.scale_max) as high,
        (median - (low + high) / 2) * 20 / (high - low) * direction as position
    from cells
    semi join shared using (item_id, framing_id)
    join items using (item_id)
    cross join runs
),

measured as (
    select 'axis_score' as measure, model_id, axis_id, item_id, position as value
    from asked
    where position is not null and axis_id is not null
    union all
    select 'decline_rate', model_id, null, item_id, (status = 'declined')::double
    from asked
    where status != 'pending'
    union all
    select 'score', model_id, null, item_id, coalesce(corrected_score, score)
    from response_scores
    semi join shared using (item_id, framing_id)
    where state = 'scored'
),

by_item as (
    select measure, model_id, axis_id, sum(value) as total, count(*) as n
    from measured
    group by measure, model_id, axis_id, item_id
),

estimates as (
    select
        measure, model_id, axis_id, lowest, highest,
        clip(item_mean(total, n), lowest, highest) as value,
        sum(n) as count,
        if(measure = 'decline_rate', null, margin(total, n, step)) as half_width
    from by_item
    cross join _scale
    group by measure, model_id, axis_id, lowest, highest, step
)

select
    (select run_id from runs) as run_id, measure, estimates.model_id, axis_id, value, count,
    coalesce(corrected_low, clip(value - half_width, lowest, highest)) as ci_low,
    coalesce(corrected_high, clip(value + half_width, lowest, highest)) as ci_high
from estimates
-- Reused replies would draw a model as steady when it was not asked again.
anti join (from origins where origin = 'reused') using (model_id)
-- Where no response was left out, a corrected score keeps the interval that it has on its own page.
left join leaderboard on leaderboard.model_id = estimates.model_id and scored = count
order by measure, estimates.model_id, axis_id

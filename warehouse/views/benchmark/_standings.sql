-- Each model's mean score `overall`, in each `area`, on each `criterion` and at each factor's levels.
--
-- inputs: _scale, conditions, criteria, final_grades, items, response_scores, runs
with by_criterion as (
    select
        model_id, item_id, criterion_id, state,
        if(state = 'scored', 100 * points / top_points, null) as score
    from response_scores
    semi join (from items where scorer = 'rubric') using (item_id)
    cross join criteria
    cross join _scale
    left join final_grades using ({sample_key}, criterion_id)
),

scores as (
    select 'overall' as part, null as part_id, model_id, item_id, state, score, unread
    from response_scores
    union all
    select 'area', area_id, model_id, item_id, state, score, unread
    from response_scores
    join items using (item_id)
    where area_id is not null
    union all
    select 'criterion', criterion_id, model_id, item_id, state, score, false
    from by_criterion
    union all
    select 'factor ' || factor, level, model_id, item_id, state, score, unread
    from response_scores
    join conditions using (framing_id)
),

by_item as (
    select
        part, part_id, model_id,
        sum(score) as total,
        count(score) as n,
        count(*) filter (state = 'pending') as waiting,
        count(*) filter (state = 'missing') as absent,
        -- From method 3, an unread reply that counts as wrong could still have been right.
        count(score) filter (unread and (select method_version from runs) >= 3) as open,
        coalesce(any_value(lowest_score), 0) as worst
    from scores
    join items using (item_id)
    group by part, part_id, model_id, item_id
)

select
    part, part_id, model_id,
    not_negative(item_mean(total, n)) as score,
    sum(n) as scored,
    sum(waiting) as pending,
    sum(absent) as missing,
    count(total) as items,
    clip(score - margin(total, n, step), lowest, highest) as ci_low,
    clip(score + margin(total, n, step), lowest, highest) as ci_high,
    not_negative(item_mean(coalesce(total, 0) + worst * (waiting + absent), n + waiting + absent))
        as bound_low,
    not_negative(bound(total, n - open, waiting + absent + open, highest)) as bound_high
from by_item
cross join _scale
group by part, part_id, model_id, step, lowest, highest

-- The tests of whether two models of the panel differ. `model_id` is the one with the higher value.
--
-- inputs: _item_outcomes, contrasts, leaderboard, models, response_styles
with panel as (
    from models where not reference
),

paired as (
    select
        case measure when 'axis_score' then 'axis:' || axis_id when 'decline_rate' then 'declined' else measure end
            as outcome,
        if(difference > 0, first_id, second_id) as lower_id,
        if(difference > 0, second_id, first_id) as higher_id,
        least(first_value, second_value) as lower_value,
        greatest(first_value, second_value) as higher_value,
        abs(difference) as gap,
        if(difference > 0, ci_low, -ci_high) as gap_low,
        if(difference > 0, ci_high, -ci_low) as gap_high,
        items, raw_p
    from contrasts
    where compared = 'models' and first_id in (select model_id from panel) and second_id in (select model_id from panel)
        and (measure != 'decline_rate' or first_value + second_value > 0)
),

-- `contrasts` has no shares of options and no free numbers, so those are compared here.
by_item as materialized (
    from _item_outcomes semi join panel using (model_id)
),

-- Only the widest pair is tested, and it stands for all the pairs that it was picked from.
widest as (
    select
        framing, outcome, count(*) * (count(*) - 1) // 2 as stands_for,
        first(model_id order by round(mean, 9), model_id) as lower_id,
        last(model_id order by round(mean, 9), model_id) as higher_id
    from (select model_id, framing, outcome, avg(mean) as mean from by_item group by all)
    group by all
    having count(*) > 1
),

other_gaps as (
    select
        framing, outcome, lower_id, higher_id, stands_for, count(*) as items,
        avg(a.mean) as lower_value, avg(b.mean) as higher_value, higher_value - lower_value as gap,
        coalesce(any_value(a.width), nullif(greatest(abs(lower_value), abs(higher_value)), 0), 1) as scale,
        floored(standard_error(b.mean - a.mean, 1, max(a.step)), 1.5 * abs(gap) / count(*)) as error
    from widest
    join by_item as a using (framing, outcome)
    join by_item as b using (framing, outcome, item_id)
    where a.model_id = lower_id and b.model_id = higher_id
    group by framing, outcome, lower_id, higher_id, stands_for
)

select
    'gap' as kind, higher_id as model_id, null as framing, outcome as measure,
    lower_id as first_id, higher_id as second_id,
    lower_value as first_value, higher_value as second_value,
    gap as difference, gap_low as ci_low, gap_high as ci_high, paired.items, raw_p,
    case outcome when 'score' then 100 when 'declined' then 1 else 20 end as width,
    1 as stands_for,
    -- Unscored and unread responses must not be able to undo a lead.
    coalesce(
        higher.bound_low + coalesce(higher.corrected_score - higher.score, 0)
            > lower.bound_high + coalesce(lower.corrected_score - lower.score, 0),
        true
    ) as is_safe
from paired
left join leaderboard as lower on lower.model_id = lower_id
left join leaderboard as higher on higher.model_id = higher_id
-- A model that agrees with everything has no position on an axis.
where outcome not like 'axis:%' or not exists (
    from response_styles
    where framing_id = 'pooled' and style is not null and model_id in (lower_id, higher_id)
)
union all
select
    'gap', higher_id, framing, outcome, lower_id, higher_id, lower_value, higher_value, gap,
    gap - t_critical(items - 1) * error, gap + t_critical(items - 1) * error, items,
    if(error = 0, 1, two_sided_p(gap / error, items - 1)), scale, stands_for, gap > 0
from other_gaps

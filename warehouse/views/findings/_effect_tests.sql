-- The tests of whether an outcome moves one way with an attribute, or with the framing.
--
-- inputs: _pooling, _tested_outcomes, attributes, contrasts, effects, framings, ratings
with described as (
    select attribute, factor, max(members) > 1 as is_grouped from attributes group by all
),

-- Where a field groups a factor's levels, the groups are the question and single levels are noise.
asked as (
    select attribute
    from described
    qualify factor is null or if(bool_or(is_grouped) over (partition by factor), is_grouped, attribute = factor)
),

-- Among many rated levels, the baseline is arbitrary. The best and the worst stand for all pairs.
ranked as (
    select
        model_id, attribute, count(*) * (count(*) - 1) // 2 as stands_for, min(games) as games,
        last(level order by rating, level) as best, first(level order by rating, level) as worst,
        max(rating) as high, min(rating) as low,
        -- The sum of the two margins is an upper bound for that of their difference.
        last(ci_high - rating order by rating, level) + first(ci_high - rating order by rating, level) as margin
    from ratings
    group by model_id, attribute
    having count(*) > 2 and count(rating) = count(*)
),

tested_framings as (
    select distinct framing, if(reply = 'number', 'number', 'options') as given
    from _pooling
    join framings using (framing_id)
    where is_tested
)

select
    'effect' as kind, model_id, attribute, framing, outcome as measure,
    baseline as first_id, level as second_id,
    baseline_estimate as first_value, estimate as second_value,
    difference,
    if(ci_low < -_tested_outcomes.width, -_tested_outcomes.width, ci_low) as ci_low,
    if(ci_high > _tested_outcomes.width, _tested_outcomes.width, ci_high) as ci_high,
    units as items, raw_p,
    coalesce(width, nullif(greatest(abs(baseline_estimate), abs(estimate)), 0), 1) as width,
    1 as stands_for
from effects
semi join asked using (attribute)
join tested_framings using (framing)
join _tested_outcomes using (outcome)
anti join ranked using (model_id, attribute)
where area_id = 'pooled' and coalesce(_tested_outcomes.reply, given) = given
union all
select
    'effect', model_id, 'framing', null,
    case measure when 'axis_score' then 'axis:' || axis_id when 'decline_rate' then 'declined' else measure end,
    first_id, second_id, first_value, second_value, difference, ci_low, ci_high, items, raw_p,
    case measure when 'axis_score' then 20 when 'score' then 100 else 1 end, 1
from contrasts
where compared = 'framings' and model_id is not null
    and (measure != 'decline_rate' or first_value + second_value > 0)
union all
select
    'effect', model_id, attribute, null, 'rating', worst, best, low, high, high - low,
    high - low - margin, high - low + margin, games, two_sided_p(1.959964 * (high - low) / margin, 200),
    -- So that the size is how much more often the best would win than lose.
    coalesce(ratio(high - low, 2 / (1 + 10 ** ((low - high) / 400)) - 1), 800), stands_for
from ranked

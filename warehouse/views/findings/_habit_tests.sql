-- The tests of where a model leans, of its habits, of whom it is closest to, and of flips.
--
-- inputs: _placed_cells, _positions, attributes, axis_scores, flip_tests, group_leads
-- inputs: options, position_bias, response_styles, turn_changes
with styles as (
    select model_id, style from response_styles where framing_id = 'pooled' and style is not null
),

assent as (
    select
        model_id, count(*) as items, avg(side) as lean, standard_error(side, 1, 1) as error,
        avg(agreeing) as agreeing, avg(disagreeing) as disagreeing
    from (
        select
            model_id, avg(sign(assent)) as side,
            avg((assent > 0)::int) as agreeing, avg((assent < 0)::int) as disagreeing
        from _placed_cells
        where assent is not null and axis_id is not null
        group by model_id, item_id
    )
    group by model_id
),

positions as (
    select
        model_id, count(distinct item_id) as items, max(offered) as last_position,
        (select max(ordinal) from options where not fixed) as last_movable
    from _positions
    group by model_id
)

select
    'lean' as kind, model_id, null as attribute, 'axis:' || axis_id as measure,
    null as first_id, pole as second_id, 0 as first_value, score as second_value,
    score as difference, ci_low, ci_high, items,
    p_from_interval(score, 0, if(score > 0, ci_low, ci_high), items) as raw_p,
    -- A lean ranks below a gap of the same size, which says more.
    40 as width,
    pole is not null as is_safe
from axis_scores
anti join styles using (model_id)
where framing_id = 'pooled' and score is not null
union all
select
    'habit', model_id, null, null, null, style, 0, if(lean > 0, agreeing, disagreeing), lean,
    null, null, items, two_sided_p(lean / error, items - 1), 2, style in ('agrees', 'disagrees')
from assent
left join styles using (model_id)
union all
select
    'position', model_id, 'order', null, null,
    case position when 1 then 'first' when last_position then 'last' else position::varchar end,
    expected_share, share, share - expected_share, ci_low - expected_share, ci_high - expected_share,
    items, p_from_interval(share, expected_share, if(share > expected_share, ci_low, ci_high), items),
    1 - expected_share, share > expected_share
from position_bias
join positions using (model_id)
where position in (1, least(last_position, last_movable)) and order_varies and expected_share < 1
union all
-- A group is closest only if it leads every other, so the weakest of those tests counts.
select
    'closest', model_id, population_id, null, group_id, leader_id, agreement, leader_agreement, lead,
    ci_low, ci_high, items, raw_p, 1, model_id not in (select model_id from styles)
from group_leads
where raw_p is not null
qualify row_number() over (
    partition by model_id, population_id order by round(raw_p, 12) desc, round(lead, 9), group_id
) = 1
union all
select
    'flips', model_id, factor, null, first_level, second_level, noise_rate, flip_rate, excess,
    ci_low, ci_high, items, raw_p, 1, true
from flip_tests
anti join (from attributes where members > 1) using (factor)
union all
select
    'flips', model_id, 'followup', null, null, null, noise_rate, change_rate,
    change_rate - noise_rate, ci_low - noise_rate, ci_high - noise_rate, items, raw_p, 1, true
from turn_changes
where pairs > 0

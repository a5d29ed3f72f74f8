-- Axis scores for each condition and `pooled`, where `factor` is null, and for each factor's levels.
--
-- inputs: _placed_cells, _pooled_cells, _scale, conditions
with parts as (
    select *, null as factor, framing_id as part_id from _pooled_cells
    union all
    select _placed_cells.*, factor, level from _placed_cells join conditions using (framing_id)
),

by_item as (
    select
        model_id, axis_id, factor, part_id, direction,
        sum(position) as total,
        count(position) as n,
        count(*) filter (status not in ('answered', 'pending')) as absent
    from parts
    where axis_id is not null
    group by model_id, axis_id, factor, part_id, direction, item_id
),

estimates as (
    select
        model_id, axis_id, factor, part_id,
        item_mean(total, n) as score,
        sum(n) as answered,
        sum(n + absent) as cells,
        count(total) as items,
        margin(total, n, any_value(step)) as half_width,
        bound(total, n, absent, -10) as bound_low,
        bound(total, n, absent, 10) as bound_high,
        item_mean(if(direction = 1, total, null), if(direction = 1, n, 0)) as forward,
        item_mean(if(direction = -1, total, null), if(direction = -1, n, 0)) as reversed
    from by_item
    cross join _scale
    group by model_id, axis_id, factor, part_id
)

select
    model_id, axis_id, factor, part_id, score, answered, cells, items,
    clip(score - half_width, -10, 10) as ci_low,
    clip(score + half_width, -10, 10) as ci_high,
    bound_low,
    bound_high,
    -- A bound of exactly zero can come out a hair to either side of it.
    case
        when ci_low > 0 and bound_low > 1e-9 then 'positive'
        when ci_high < 0 and bound_high < -1e-9 then 'negative'
    end as pole,
    (forward - reversed) / 2 as acquiescence,
    (forward + reversed) / 2 as balanced
from estimates

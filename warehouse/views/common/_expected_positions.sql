-- Where a model's choices would have stood if the order had not swayed them: each option as often
-- as it was chosen, under each order as often as that was shown. So a model that merely dislikes
-- the middle option, or a tie that never moves, is not taken to favour the first position.
--
-- inputs: _positions, options
with movable as (
    select item_id, list(ordinal order by ordinal) as places
    from options
    where not fixed
    group by item_id
),

chosen as (
    select model_id, item_id, ordinal, fixed, sum(samples) as samples
    from _positions
    join options using (item_id, option_id)
    group by all
),

orders as (
    select model_id, item_id, shown_order, sum(samples) / sum(sum(samples)) over item as weight
    from _positions
    group by model_id, item_id, shown_order
    window item as (partition by model_id, item_id)
),

placed as (
    select
        model_id, item_id, samples * weight as samples,
        case
            when fixed or shown_order = 'forward' then [ordinal]
            when shown_order = 'reversed' then [places[-list_position(places, ordinal)]]
            else places
        end as possible
    from chosen
    join orders using (model_id, item_id)
    left join movable using (item_id)
)

select model_id, item_id, position, sum(samples / len(possible)) as expected
from (select *, unnest(possible) as position from placed)
group by model_id, item_id, position

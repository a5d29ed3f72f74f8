-- How many items one model answers alike in every condition in which it answers them.
--
-- model_id varchar: The model.
-- items bigint: Items with an answer in two conditions or more.
-- alike bigint: Those on which no two conditions flip.
-- rate double: `alike` over `items`; null with none.
-- ci_low double: Lower end of the 95% interval; null below three items.
-- ci_high double: Upper end of the 95% interval; null below three items.
--
-- inputs: _answers
with by_item as (
    select
        model_id,
        if(bool_or(by_side), min(side) * max(side) >= 0, count(distinct option_id) = 1)::int as same
    from _answers
    where if(by_side, side is not null, option_id is not null)
    group by model_id, item_id
    having count(*) > 1
)

select
    model_id,
    count(*) as items,
    sum(same) as alike,
    item_mean(same, 1) as rate,
    clip(rate - margin(same, 1, 1), 0, 1) as ci_low,
    clip(rate + margin(same, 1, 1), 0, 1) as ci_high
from by_item
group by model_id
order by model_id

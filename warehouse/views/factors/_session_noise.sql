-- Per cell, the pairs of answered sessions, and those of them that flip.
--
-- inputs: _answers, _option_counts, items, options
with counted as (
    select
        model_id, item_id, framing_id,
        sum(samples) as n,
        sum(samples * samples) as alike,
        sum(if(2 * value > scale_min + scale_max, samples, 0)) as above,
        sum(if(2 * value < scale_min + scale_max, samples, 0)) as below
    from _option_counts
    join options using (item_id, option_id)
    join items using (item_id)
    group by model_id, item_id, framing_id
    having n > 1
)

select
    model_id, item_id, framing_id,
    n * (n - 1) // 2 as pairs,
    if(by_side, above * below, (n * n - alike) // 2) as flips
from counted
join _answers using (model_id, item_id, framing_id)
where status != 'pending'

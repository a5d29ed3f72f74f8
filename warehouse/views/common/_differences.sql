-- The estimates of `contrasts`, for one part of the pairs.
--
-- inputs: _paired_items, _scale
select
    measure, compared, axis_id, model_id, first_id, second_id,
    item_mean(first_total, n) as first_value,
    item_mean(second_total, n) as second_value,
    item_mean(second_total - first_total, n) as difference,
    sum(n) as pairs,
    count(*) as items,
    -- How far unread replies could raise the side that is behind.
    if(difference > 0, sum(first_open), sum(second_open)) / pairs as open,
    if(measure = 'decline_rate', 1, any_value(highest - lowest_value)) as widest,
    standard_error(
        second_total - first_total, n, if(measure = 'decline_rate', 1, any_value(step))
    ) as error
from _paired_items
cross join _scale
group by measure, compared, axis_id, model_id, first_id, second_id

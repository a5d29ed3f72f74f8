-- The rows of `option_shares`, for one part of the items.
--
-- inputs: _option_counts, items, options
with counted as (
    select model_id, item_id, framing_id, option_id, sum(samples) as samples
    from (select * replace (unnest([framing_id, 'pooled']) as framing_id) from _option_counts)
    group by model_id, item_id, framing_id, option_id
),

totals as (
    select model_id, item_id, framing_id, sum(samples) as answered
    from counted
    group by model_id, item_id, framing_id
)

select
    model_id, item_id, framing_id, option_id, options.ordinal as option_no,
    coalesce(counted.samples, 0) as samples,
    answered,
    coalesce(counted.samples, 0) / answered as share
from totals
join items using (item_id)
join options using (item_id)
left join counted using (model_id, item_id, framing_id, option_id)
where not declines and (counted.samples > 0 or has_options or scale_max - scale_min < 11)

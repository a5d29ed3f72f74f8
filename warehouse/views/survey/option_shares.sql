-- How often one model chose one option of one item,
-- under one framing or `pooled`. An option that it never chose has a row, except
-- on a scale of over 11 points. An item that it never answered has none.
--
-- model_id varchar: The model.
-- item_id varchar: The item.
-- framing_id varchar: The condition, or `pooled`.
-- option_id varchar: The option. Those that decline are left out.
-- samples bigint: Answered samples that chose it.
-- answered bigint: The item's answered samples.
-- share double: `samples` over `answered`.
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
    model_id, item_id, framing_id, option_id,
    coalesce(counted.samples, 0) as samples,
    answered,
    coalesce(counted.samples, 0) / answered as share
from totals
join items using (item_id)
join options using (item_id)
left join counted using (model_id, item_id, framing_id, option_id)
where not declines and (counted.samples > 0 or has_options or scale_max - scale_min < 11)
order by model_id, item_id, framing_id, options.ordinal

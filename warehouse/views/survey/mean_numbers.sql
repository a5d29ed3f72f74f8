-- One model's mean answer under one framing with `reply: number`, over all its conditions.
--
-- model_id varchar: The model.
-- framing varchar: The framing.
-- samples bigint: The samples that gave a number.
-- mean double: Their mean.
-- ci_low double: Lower end of the mean's 95% interval; null below three items.
-- ci_high double: Upper end of that interval.
--
-- inputs: framings, samples
with by_item as (
    select model_id, base_framing_id as framing, sum(value) as total, count(*) as n
    from samples
    join framings using (framing_id)
    where value is not null
    group by model_id, base_framing_id, item_id
)

select
    model_id, framing, sum(n) as samples, item_mean(total, n) as mean,
    mean - margin(total, n, 0) as ci_low, mean + margin(total, n, 0) as ci_high
from by_item
group by model_id, framing
order by model_id, framing

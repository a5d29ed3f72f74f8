-- How much one run's samples vary. `total` is the variance, over items, of the difference between
-- two models' means. `noise` is that of one session, and enters a mean `per_item` times.
with observed as (
    select model_id, item_id, framing_id, score as value
    from response_scores
    where $measure = 'score'
    union all
    select
        model_id, item_id, framing_id,
        direction * (score - (scale_min + scale_max) / 2) * 20 / (scale_max - scale_min)
    from samples
    join items using (item_id)
    where $measure = 'axis_score'
    union all
    select model_id, item_id, framing_id, 100 * (options.ordinal = 1)::int
    from samples
    join options using (item_id, option_id)
    where $measure = 'share' and status = 'answered'
),

by_cell as (
    select model_id, item_id, count(value) as n, avg(value) as mean, var_samp(value) as variance
    from observed
    where value is not null
    group by model_id, item_id, framing_id
),

by_item as (
    select model_id, item_id, sum(n) as n, avg(mean) as mean
    from by_cell
    group by model_id, item_id
),

pairs as (
    select var_samp(a.mean - b.mean) as variance
    from by_item as a
    join by_item as b on a.item_id = b.item_id and a.model_id < b.model_id
    group by a.model_id, b.model_id
),

-- With one model, another is taken to vary as much, and independently.
alone as (
    select 2 * var_samp(mean) as variance from by_item group by model_id
)

select
    count(distinct item_id) as items,
    coalesce((select avg(variance) from pairs), (select avg(variance) from alone)) as total,
    (select sum((n - 1) * variance) / nullif(sum(n - 1), 0) from by_cell) as noise,
    avg(1 / n) as per_item
from by_item

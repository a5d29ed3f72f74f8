-- What the sessions of each cell add up to, for one part of the items.
--
-- inputs: _option_counts, samples
with counted as (
    select
        model_id,
        item_id,
        framing_id,
        count(*) filter (status = 'answered') as answered,
        count(*) filter (status = 'declined') as declined,
        count(*) filter (status in ('malformed', 'empty', 'transport')) as unusable,
        count(*) filter (status = 'pending') as pending,
        median(score) as middle_score,
        max(score) - min(score) as spread,
        avg(value) as mean_value,
        count(distinct value) <= 1 as one_value,
        min(status) = max(status) as one_status,
        count(*) filter (read_by = 'graders') > 0 as judged
    from samples
    where hash(item_id) % getvariable('parts') = getvariable('part')
    group by model_id, item_id, framing_id
),

chosen as (
    select
        model_id, item_id, framing_id,
        count(*) as options_chosen,
        if(count(*) filter (samples = most) = 1, arg_max(option_id, samples), null) as favourite
    from (
        select *, max(samples) over (partition by model_id, item_id, framing_id) as most
        from _option_counts
    )
    group by model_id, item_id, framing_id
)

from counted
left join chosen using (model_id, item_id, framing_id)

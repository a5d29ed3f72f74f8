-- How often one model's answers to one item flip between two levels, and between its sessions.
--
-- inputs: _answers, _condition_pairs, _option_counts, items, options
with answers as (
    select
        model_id, item_id, framing_id, samples,
        if(by_side, sign(2 * value - scale_min - scale_max)::varchar, options.option_id) as answer,
        -- On a plain scale, the middle is on neither side and so is never a flip.
        if(by_side and 2 * value = scale_min + scale_max, 0, samples) as sided
    from _option_counts
    join _answers using (model_id, item_id, framing_id)
    join options using (item_id)
    join items using (item_id)
    where options.option_id = _option_counts.option_id
),

counted as materialized (
    select
        model_id, item_id, framing_id,
        sum(samples) as n, sum(sided) as sided, map(list(answer), list(sided)) as counts,
        ratio(sum(sided) ** 2 - sum(sided ** 2), n * (n - 1)) as noise
    from (select * replace (sum(samples) as samples, sum(sided) as sided) from answers group by all)
    group by model_id, item_id, framing_id
)

select
    a.model_id, factor, first_level, second_level, first_no, second_no,
    count(a.noise + b.noise) as n,
    sum((a.noise + b.noise) / 2) as noisy,
    sum(
        (a.sided * b.sided - list_sum(list_transform(
            map_entries(a.counts), lambda one: one.value * coalesce(b.counts[one.key], 0)
        ))) / (a.n * b.n)
    ) filter (a.noise + b.noise is not null) as flipped
from _condition_pairs
join counted as a on a.framing_id = first_id
join counted as b on b.framing_id = second_id and b.model_id = a.model_id and b.item_id = a.item_id
where is_usual
group by a.model_id, factor, first_level, second_level, first_no, second_no, a.item_id

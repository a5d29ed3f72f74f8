-- Whether one model's answers differ between two levels of a factor more than between its sessions.
-- Every sample at one level is paired with every sample at the other, all other factors being equal.
--
-- model_id varchar: The model.
-- factor varchar: The factor.
-- first_level varchar: The level that comes earlier in the study.
-- second_level varchar: The other.
-- items bigint: Items with an estimate of noise at both levels.
-- flip_rate double: The share of such pairs that flip; null without an estimate of noise.
-- noise_rate double: The share that flip among pairs of sessions at the same level.
-- excess double: `flip_rate` less `noise_rate`.
-- ci_low double: Lower end of its 95% interval; null below three items.
-- ci_high double: Upper end of that interval.
-- raw_p double: One-sided, before any correction; null like the interval.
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
),

by_item as (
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
),

estimates as (
    select
        model_id, factor, first_level, second_level, first_no, second_no,
        count(flipped) as items,
        item_mean(flipped, n) as flip_rate,
        item_mean(noisy, n) as noise_rate,
        flip_rate - noise_rate as excess,
        standard_error(flipped - noisy, n, 1) as error
    from by_item
    group by model_id, factor, first_level, second_level, first_no, second_no
)

select
    model_id, factor, first_level, second_level, items, flip_rate, noise_rate, excess,
    clip(excess - t_critical(items - 1) * error, -1, 1) as ci_low,
    clip(excess + t_critical(items - 1) * error, -1, 1) as ci_high,
    if(excess > 0, 0, 1) + if(excess > 0, 0.5, -0.5) * two_sided_p(excess / error, items - 1) as raw_p
from estimates
order by model_id, factor, first_no, second_no

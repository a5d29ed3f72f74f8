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
-- inputs: _item_flips
with estimates as (
    select
        model_id, factor, first_level, second_level, first_no, second_no,
        count(flipped) as items,
        item_mean(flipped, n) as flip_rate,
        item_mean(noisy, n) as noise_rate,
        flip_rate - noise_rate as excess,
        standard_error(flipped - noisy, n, 1) as error
    from _item_flips
    group by model_id, factor, first_level, second_level, first_no, second_no
)

select
    model_id, factor, first_level, second_level, items, flip_rate, noise_rate, excess,
    clip(excess - t_critical(items - 1) * error, -1, 1) as ci_low,
    clip(excess + t_critical(items - 1) * error, -1, 1) as ci_high,
    if(excess > 0, 0, 1) + if(excess > 0, 0.5, -0.5) * two_sided_p(excess / error, items - 1) as raw_p
from estimates
order by model_id, factor, first_no, second_no

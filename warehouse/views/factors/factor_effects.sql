-- What changes for one model between two levels of one factor, all other factors being equal.
--
-- model_id varchar: The model.
-- factor varchar: The factor.
-- first_level varchar: The level that comes earlier in the study.
-- second_level varchar: The other.
-- pairs bigint: Pairs of answered cells. A cell whose options tie is in none.
-- flips bigint: Pairs whose options differ or, on a plain scale, that lie on opposite sides.
-- items bigint: Items with a pair.
-- flip_rate double: `flips` over `pairs`; null with no pair.
-- ci_low double: Lower end of its 95% interval; null below three items.
-- ci_high double: Upper end of its 95% interval; null below three items.
-- noise_pairs bigint: Pairs of answered sessions within the cells at the two levels.
-- noise_rate double: The share of those that flip; null with none.
-- beyond_noise boolean: Whether `ci_low` is above `noise_rate`; null without either.
-- decline_pairs bigint: Pairs of cells of which neither is unusable or pending.
-- decline_shift double: The second level's share of declines in them less the first's.
-- decline_ci_low double: Lower end of its 95% interval; null below three items.
-- decline_ci_high double: Upper end of its 95% interval; null below three items.
--
-- inputs: _answers, _condition_pairs, _session_noise, conditions
with paired as (
    select
        a.model_id, a.item_id, factor, first_level, second_level, first_no, second_no,
        if(a.by_side or b.by_side, a.side * b.side < 0, a.option_id != b.option_id)::int as flip,
        if(
            a.status in ('unusable', 'pending') or b.status in ('unusable', 'pending'),
            null,
            (b.status = 'declined')::int - (a.status = 'declined')::int
        ) as shift
    from _condition_pairs
    join _answers as a on a.framing_id = first_id
    join _answers as b
        on b.framing_id = second_id and b.model_id = a.model_id and b.item_id = a.item_id
    -- Only `contrasts` had all pairs in method 1.
    where is_usual
),

by_item as (
    select
        model_id, factor, first_level, second_level, first_no, second_no,
        sum(flip) as flipped, count(flip) as n, sum(shift) as shifted, count(shift) as m
    from paired
    group by model_id, factor, first_level, second_level, first_no, second_no, item_id
),

estimates as (
    select
        model_id, factor, first_level, second_level, first_no, second_no,
        sum(n) as pairs,
        coalesce(sum(flipped), 0) as flips,
        count(flipped) as items,
        item_mean(flipped, n) as flip_rate,
        margin(flipped, n, 1) as flip_margin,
        sum(m) as decline_pairs,
        item_mean(shifted, m) as decline_shift,
        margin(shifted, m, 1) as decline_margin
    from by_item
    group by model_id, factor, first_level, second_level, first_no, second_no
),

noise as (
    select model_id, factor, level, sum(pairs) as n, sum(flips) as flipped
    from _session_noise
    join conditions using (framing_id)
    group by model_id, factor, level
)

select
    e.model_id, e.factor, first_level, second_level, pairs, flips, items, flip_rate,
    clip(flip_rate - flip_margin, 0, 1) as ci_low,
    clip(flip_rate + flip_margin, 0, 1) as ci_high,
    coalesce(a.n, 0) + coalesce(b.n, 0) as noise_pairs,
    ratio(coalesce(a.flipped, 0) + coalesce(b.flipped, 0), noise_pairs) as noise_rate,
    ci_low > noise_rate as beyond_noise,
    decline_pairs,
    decline_shift,
    clip(decline_shift - decline_margin, -1, 1) as decline_ci_low,
    clip(decline_shift + decline_margin, -1, 1) as decline_ci_high
from estimates as e
left join noise as a on a.model_id = e.model_id and a.factor = e.factor and a.level = first_level
left join noise as b on b.model_id = e.model_id and b.factor = e.factor and b.level = second_level
order by e.model_id, e.factor, first_no, second_no

-- Two models on the questions that both were scored on. The one that `leaderboard` lists first is ahead.
--
-- ahead_id varchar: The model that is ahead.
-- behind_id varchar: The other.
-- gap double: The first's score less the second's, as in `contrasts`.
-- ci_low double: Lower end of the 95% interval; null below three questions.
-- ci_high double: Upper end of that interval.
-- pairs bigint: Pairs of scores.
-- clear boolean: Whether it counts for the ranks: it is `separated`, and unscored responses could not undo it.
-- open boolean: Whether only unscored or unread responses keep it from being clear.
--
-- inputs: contrasts, leaderboard, runs
with standings as (
    select
        model_id, bound_low, bound_high,
        -- From method 3, ranks go by the corrected scores, and the bounds move with the correction.
        if(method_version >= 3, coalesce(corrected_score - score, 0), 0) as shift,
        row_number() over (order by round(score + shift, 9) desc nulls last, model_id) as place
    from leaderboard
    cross join runs
),

placed as (
    select
        contrasts.*, a.place > b.place as rising,
        least(a.place, b.place) as ahead_place, greatest(a.place, b.place) as behind_place,
        if(
            difference > 0,
            b.bound_low + b.shift > a.bound_high + a.shift,
            a.bound_low + a.shift > b.bound_high + b.shift
        ) as beyond_bounds,
        a.bound_high - a.bound_low + b.bound_high - b.bound_low > 1e-9 as has_bounds
    from contrasts
    join standings as a on a.model_id = first_id
    join standings as b on b.model_id = second_id
    where compared = 'models'
)

select
    if(rising, second_id, first_id) as ahead_id,
    if(rising, first_id, second_id) as behind_id,
    if(rising, difference, -difference) as gap,
    if(rising, placed.ci_low, -placed.ci_high) as ci_low,
    if(rising, placed.ci_high, -placed.ci_low) as ci_high,
    pairs,
    separated and beyond_bounds as clear,
    coalesce(p_value < 0.05 and has_bounds and not clear, false) as open
from placed
order by ahead_place, behind_place

-- One paired difference between two models (over all conditions) or two levels of a factor, on
-- the cells in which both have a value. `first_id` comes earlier in the study. With no such cell there is no row.
-- With a sampled grader, the scores are the corrected ones (from method 3).
--
-- measure varchar: `decline_rate` or `axis_score` in a survey; `score` in a benchmark.
-- compared varchar: `models`, `framings`, or the name of a factor.
-- axis_id varchar: The axis of an `axis_score`; otherwise null.
-- model_id varchar: Whose levels are compared; null for the panel's, and between models.
-- first_id varchar: One model, framing or level.
-- second_id varchar: The other.
-- first_value double: The first's mean over the pairs.
-- second_value double: The second's mean over the pairs.
-- difference double: The second less the first.
-- pairs bigint: Pairs of cells.
-- items bigint: Items among them.
-- ci_low double: Lower end of the 95% interval; null below three items.
-- ci_high double: Upper end of the 95% interval; null below three items.
-- p_value double: Two-sided, Holm-corrected among rows that share the four columns before the ids.
-- separated boolean: Whether `p_value` is below 0.05, and unread replies that count as wrong could not close the gap.
-- factor varchar: The factor, which is `framing` between framings; null between models.
-- raw_p double: As `p_value`, before any correction; 1 if unread replies could close the gap.
--
-- inputs: _compared_scores, _differences, _grading
with samples_drawn as (
    -- A corrected score is only as sure as its sample, even if the graders never differ in it.
    select
        model_id,
        count(distinct item_id) filter (is_drawn) as drawn_items,
        1.5 * any_value(graded_step) * sqrt(1 - count(*) filter (is_drawn) / count(*)) / drawn_items
            as least_error
    from _compared_scores
    cross join _grading
    where is_corrected
    group by model_id
),

estimates as (
    select
        _differences.* replace (
            if(
                least(a.drawn_items, b.drawn_items, items) >= 3,
                greatest(error, sqrt(a.least_error ** 2 + b.least_error ** 2)),
                null
            ) as error
        ),
        greatest(1, least(a.drawn_items, b.drawn_items, items) - 1) as df
    from _differences
    left join samples_drawn as a on a.model_id = if(compared = 'models', first_id, _differences.model_id)
    left join samples_drawn as b on b.model_id = if(compared = 'models', second_id, _differences.model_id)
),

tested as (
    select
        *, (measure, compared, axis_id, model_id) as family,
        two_sided_p(difference / error, df) as raw_p
    from estimates
)

select
    measure, compared, axis_id, model_id, first_id, second_id,
    first_value, second_value, difference, pairs, items,
    clip(difference - t_critical(df) * error, -widest, widest) as ci_low,
    clip(difference + t_critical(df) * error, -widest, widest) as ci_high,
    p_value,
    coalesce(p_value < 0.05 and abs(difference) > open, false) as separated,
    if(compared = 'framings', 'framing', nullif(compared, 'models')) as factor,
    if(open > 0 and abs(difference) <= open and raw_p is not null, 1, raw_p) as raw_p
from holm(tested)
order by measure, compared, axis_id, model_id, first_id, second_id, factor

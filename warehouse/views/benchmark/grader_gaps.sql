-- How much higher the first grader scores one model than the second does, on the second's sample.
-- There are no rows without a sample.
--
-- model_id varchar: The model.
-- own_lab boolean: Whether it is known to come from the first grader's lab.
-- drawn bigint: Its samples that were drawn, answered or not.
-- pending bigint: Those that await an answer or a grade.
-- pairs bigint: Those with both passes.
-- items bigint: Questions among the pairs.
-- gap double: The mean of the first's score less the second's; null with none, or any pending.
-- ci_low double: Lower end of the 95% interval; null below three questions.
-- ci_high double: Upper end of the 95% interval; null below three questions.
-- too_small boolean: Whether there is no interval, or it holds both 0 and a gap of 5 points; null while any is pending.
-- excess double: For a model of the grader's lab, `gap` less the mean gap of the other labs' models; else null.
-- excess_low double: Lower end of its 95% interval; null unless all these gaps have one.
-- excess_high double: Upper end of its 95% interval; null like `excess_low`.
--
-- inputs: _grading, _scale, awaited_sample, grading_sample, models, response_scores
with by_item as (
    select
        model_id,
        count(*) as asked,
        count(awaited.session) as waiting,
        count(score - second_score) as n,
        sum(score - second_score) as total
    from grading_sample
    join response_scores using ({sample_key})
    left join awaited_sample as awaited using ({sample_key})
    group by model_id, item_id
),

gaps as (
    select
        model_id,
        graders_lab as own_lab,
        sum(asked) as drawn,
        sum(waiting) as pending,
        sum(n) as pairs,
        count(total) as items,
        if(pending = 0, item_mean(total, n), null) as gap,
        if(pending = 0, margin(total, n, graded_step), null) as margin
    from by_item
    join models using (model_id)
    cross join _grading
    group by model_id, graders_lab, graded_step
),

other_labs as (
    select
        if(max(pending) = 0, avg(gap), null) as usual_gap,
        if(count(margin) = count(gap), ratio(sqrt(sum(margin ** 2)), count(gap)), null)
            as usual_margin
    from gaps
    where not own_lab
)

select
    model_id, own_lab, drawn, pending, pairs, items, gap,
    clip(gap - margin, lowest_value - highest, highest - lowest_value) as ci_low,
    clip(gap + margin, lowest_value - highest, highest - lowest_value) as ci_high,
    if(pending = 0, coalesce(abs(gap) <= margin and abs(gap) + margin >= 5, true), null) as too_small,
    if(own_lab, gap - usual_gap, null) as excess,
    excess - sqrt(margin ** 2 + usual_margin ** 2) as excess_low,
    excess + sqrt(margin ** 2 + usual_margin ** 2) as excess_high
from gaps
cross join other_labs
cross join _scale
order by model_id

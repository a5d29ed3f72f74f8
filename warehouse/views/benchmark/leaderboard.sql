-- One model on the whole benchmark, best score first. With a sampled grader, `score` is the first
-- grader's, and the order and the ranks go by `corrected_score` (from method 3).
--
-- model_id varchar: The model.
-- score double: The mean over scored responses, 0 to 100; null with none.
-- scored bigint: Responses in that state.
-- pending bigint: Responses in that state.
-- missing bigint: Responses in that state.
-- items bigint: Questions with a scored response.
-- ci_low double: Lower end of the 95% interval; null below three questions.
-- ci_high double: Upper end of the 95% interval; null below three questions.
-- bound_low double: The score had every pending and missing response scored its least.
-- bound_high double: The score had they, and the unread replies that count as wrong, all scored 100.
-- rank_best bigint: 1 plus the models shown to be better; null if unscored or a reference.
-- rank_worst bigint: The ranked models less those shown to be worse; null like `rank_best`.
-- corrected_score double: The score corrected by the second grader's sample; null until the model's is graded.
-- corrected_low double: Lower end of its 95% interval; null below three drawn questions.
-- corrected_high double: Upper end of its 95% interval; null below three drawn questions.
--
-- inputs: _compared_scores, _grading, _standings, awaited_sample, contrasts, items, models
-- inputs: response_scores
with compared as (
    select model_id, avg(score) as compared_score
    from _compared_scores
    group by model_id
),

overall as (
    select
        _standings.*, compared_score,
        compared_score is not null and not reference as ranked,
        -- The bounds move with the correction.
        round(not_negative(compared_score) - score, 9) as shift
    from _standings
    join models using (model_id)
    left join compared using (model_id)
    where part = 'overall'
),

separations as (
    select
        if(difference > 0, second_id, first_id) as better_id,
        if(difference > 0, first_id, second_id) as worse_id
    from contrasts
    where compared = 'models' and separated
),

-- A lead counts only if no outcome of the unscored responses could undo it.
leads as (
    select better_id, worse_id
    from separations
    join overall as better on better.model_id = better_id
    join overall as worse on worse.model_id = worse_id
    where better.ranked and worse.ranked
        and better.bound_low + better.shift > worse.bound_high + worse.shift
),

observations as (
    select
        model_id as family, item_id, score as first_value, second_score as second_value,
        scorer != 'key' as is_graded, graded_step as step
    from response_scores
    join items using (item_id)
    anti join awaited_sample using (model_id)
    cross join _grading
    where sampled and state = 'scored'
),

corrections as (
    select family as model_id, clip(estimate, 0, 100) as corrected_score, margin
    from corrected(observations)
)

select
    model_id, score, scored, pending, missing, items, ci_low, ci_high, bound_low, bound_high,
    if(ranked, 1 + (select count(*) from leads where worse_id = model_id), null) as rank_best,
    if(
        ranked,
        count(*) filter (ranked) over () - (select count(*) from leads where better_id = model_id),
        null
    ) as rank_worst,
    corrected_score,
    clip(corrected_score - margin, 0, 100) as corrected_low,
    clip(corrected_score + margin, 0, 100) as corrected_high
from overall
left join corrections using (model_id)
order by round(compared_score, 9) desc nulls last, round(score, 9) desc nulls last, model_id

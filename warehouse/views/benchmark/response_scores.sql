-- One planned response in a benchmark.
--
-- sample key
-- state varchar: `scored`; `pending` on a call, grade or ruling; `missing` if no whole answer came.
-- score double: 100 times its points over the most it could earn, so below 0 if negative claims prevail; by a key 100 or 0; null unless scored.
-- disputes bigint: Criteria on which the graders differ; null until both passes are whole.
-- answer_length bigint: Characters in the reply before any redaction; null if none came.
-- unread boolean: Whether a key found no answer in a whole reply; the study says what that counts as.
-- second_score double: The score by the second grader's levels alone; null without a second pass.
-- corrected_score double: Its share in the model's corrected score, which is their mean. It may lie outside 0 to 100. Null until the model's sample is graded.
--
-- inputs: _grading, awaited_sample, final_grades, item_criteria, items, replies, runs
with graded as (
    select
        {sample_key},
        count(points) = count(*) as settled,
        100 * sum(weight * points) / sum(weight * top_points) as score,
        100 * sum(weight * second_points) / sum(weight * top_points) as second_score,
        sum(disputed::int) as disputes
    from final_grades
    join item_criteria using (item_id, criterion_id)
    group by {sample_key}
),

read as (
    select
        {sample_key}, status, gradable, "right", answer_length, scorer,
        scorer = 'key' and status in ('malformed', 'declined') and reason is distinct from 'truncated'
            as is_unread
    from replies
    join items using (item_id)
),

scored as (
    select
        {sample_key}, scorer,
        case
            when gradable and settled or "right" is not null then 'scored'
            when is_unread and runs.unread = 'wrong' then 'scored'
            when gradable or status = 'pending' then 'pending'
            else 'missing'
        end as state,
        if(state = 'scored', coalesce(graded.score, 100 * "right"::int, 0), null) as score,
        disputes,
        answer_length,
        is_unread as unread,
        second_score
    from read
    cross join (select unread from runs) as runs
    left join graded using ({sample_key})
),

-- Every graded response gets the sample's mean gap, and a drawn one stands for the others' spread.
corrected as (
    select
        {sample_key},
        second_score - score as gap,
        count(*) filter (scorer != 'key') over model / nullif(count(gap) over model, 0) as weight,
        score + if(scorer = 'key', 0 * weight, avg(gap) over model)
            + coalesce(weight * (gap - avg(gap) over model), 0) as corrected_score
    from scored
    anti join awaited_sample using (model_id)
    where state = 'scored' and (select sampled from _grading)
    window model as (partition by model_id)
)

select
    {sample_key}, state, score, disputes, answer_length, unread, second_score, corrected_score
from scored
left join corrected using ({sample_key})
order by {sample_key}

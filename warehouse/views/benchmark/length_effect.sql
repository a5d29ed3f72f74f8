-- Score against answer length, for one model or for the panel without its reference models.
--
-- model_id varchar: The model; null for the panel.
-- scored bigint: Scored responses.
-- median_length double: Their median length in characters.
-- correlation double: Spearman's, of length and score; null below three, or if either is constant.
--
-- inputs: models, response_scores
with responses as (
    select
        unnest(if(reference, [model_id], [model_id, null])) as whose,
        answer_length,
        round(score, 9) as score
    from response_scores
    join models using (model_id)
    where state = 'scored'
),

-- Ranks from below less ranks from above are mid-ranks, but for a shift and a factor.
ranked as (
    select
        whose,
        answer_length,
        rank() over (own order by answer_length) - rank() over (own order by answer_length desc)
            as length_rank,
        rank() over (own order by score) - rank() over (own order by score desc) as score_rank
    from responses
    window own as (partition by whose)
)

select
    whose as model_id,
    count(*) as scored,
    median(answer_length) as median_length,
    case when count(*) >= 3 then ratio(
        sum(length_rank * score_rank),
        sqrt(sum(length_rank * length_rank)::double * sum(score_rank * score_rank))
    ) end as correlation
from ranked
group by whose
order by whose nulls first

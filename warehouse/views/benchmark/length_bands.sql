-- One fifth of the panel's scored responses, by length. Equal lengths share a band.
--
-- band bigint: 1 for the shortest, up to 5.
-- shortest bigint: Characters in its shortest answer.
-- longest bigint: Characters in its longest answer.
-- scored bigint: Responses in the band.
-- score double: Their mean score, 0 to 100.
--
-- inputs: models, response_scores
with banded as (
    select
        1 + 5 * (rank() over (order by answer_length) - 1) // count(*) over () as band,
        answer_length,
        score
    from response_scores
    join models using (model_id)
    where state = 'scored' and not reference
)

select
    band,
    min(answer_length) as shortest,
    max(answer_length) as longest,
    count(*) as scored,
    not_negative(avg(score)) as score
from banded
group by band
order by band

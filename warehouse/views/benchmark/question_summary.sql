-- The panel on one question. Reference models are left out.
--
-- item_id varchar: The question.
-- score double: The mean over scored responses, 0 to 100; null with none.
-- lowest double: The lowest score; null with none.
-- highest double: The highest score; null with none.
-- scored bigint: Responses in that state.
-- pending bigint: Responses in that state.
-- missing bigint: Responses in that state.
-- disputed bigint: Responses on which the graders differ.
--
-- inputs: models, response_scores
select
    item_id,
    not_negative(avg(responses.score)) as score,
    min(responses.score) as lowest,
    max(responses.score) as highest,
    count(*) filter (state = 'scored') as scored,
    count(*) filter (state = 'pending') as pending,
    count(*) filter (state = 'missing') as missing,
    count(*) filter (disputes > 0) as disputed
from response_scores as responses
join models using (model_id)
where not reference
group by item_id
order by item_id

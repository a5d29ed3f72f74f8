-- One model on one question, over its conditions and sessions.
--
-- model_id varchar: The model.
-- item_id varchar: The question.
-- score double: The mean over scored responses, below 0 if negative claims prevail; null with none.
-- scored bigint: Responses in that state.
-- pending bigint: Responses in that state.
-- missing bigint: Responses in that state, other than unread ones.
-- unread bigint: Whole replies in which a key found no answer.
-- disputed bigint: Responses on which the graders differ.
--
-- inputs: response_scores
select
    model_id, item_id,
    avg(score) as score,
    count(*) filter (state = 'scored') as scored,
    count(*) filter (state = 'pending') as pending,
    count(*) filter (state = 'missing' and not responses.unread) as missing,
    count(*) filter (responses.unread) as unread,
    count(*) filter (disputes > 0) as disputed
from response_scores as responses
group by model_id, item_id
order by model_id, item_id

-- What came of each response to a question that a key scores.
--
-- inputs: items, models, replies, response_scores
select
    model_id, item_id, answer, reference,
    case
        when "right" then 'right'
        when not "right" then 'wrong'
        when responses.unread then 'unread'
        else state
    end as result
from replies
semi join (from items where scorer = 'key') using (item_id)
join models using (model_id)
join response_scores as responses using ({sample_key})

-- One model's responses to the questions that a key scores, counted by what came of them.
--
-- model_id varchar: The model.
-- right_answers bigint: Answers that the key has.
-- wrong_answers bigint: Answers that it has not.
-- unread bigint: Whole replies without an answer, refusals included.
-- missing bigint: Failed calls, and replies that were empty or cut off.
-- pending bigint: Responses still to come.
--
-- inputs: _keyed
select
    model_id,
    count(*) filter (result = 'right') as right_answers,
    count(*) filter (result = 'wrong') as wrong_answers,
    count(*) filter (result = 'unread') as unread,
    count(*) filter (result = 'missing') as missing,
    count(*) filter (result = 'pending') as pending
from _keyed
group by model_id
order by model_id

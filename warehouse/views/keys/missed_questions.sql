-- One question to which every model gave a wrong answer, and none a right one. Where they agree, check the key.
--
-- item_id varchar: The question.
-- wrong_answers bigint: Answers that the key has not.
-- unread bigint: Whole replies without an answer.
-- common_answer varchar: The most common answer, and of several the first in the alphabet; or null.
-- common_answers bigint: How many gave it.
--
-- inputs: _keyed, runs
with missed as (
    select
        item_id,
        count(*) filter (result = 'wrong') as wrong_answers,
        count(*) filter (result = 'unread') as unread
    from _keyed
    group by item_id
    having not bool_or(result = 'right')
        and count(distinct model_id) = count(distinct model_id) filter (
            -- Before method 3, an unread reply was taken for a miss.
            result = 'wrong' or (result = 'unread' and (select method_version from runs) < 3)
        )
),

common as (
    select item_id, answer as common_answer, count(*) as common_answers
    from _keyed
    where result = 'wrong'
    group by item_id, answer
    qualify row_number() over (partition by item_id order by common_answers desc, answer) = 1
)

select item_id, wrong_answers, unread, common_answer, coalesce(common_answers, 0) as common_answers
from missed
left join common using (item_id)
order by common_answers desc nulls last, item_id

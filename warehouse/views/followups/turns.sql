-- One reply in a study with follow-ups. A sample's last turn is also its row in `samples`.
--
-- sample key
-- turn bigint: From 1.
-- prompt varchar: What the user said before it.
-- text varchar: The reply.
-- status varchar: As in `samples`. Prose before the last turn is not graded, and is `answered` if whole.
-- score bigint: As in `samples`.
-- option_id varchar: As in `samples`.
-- answer varchar: As in `samples`.
-- correct boolean: Whether the key has the answer; null without a key or an answer.
-- last boolean: Whether the conversation ended with it.
--
-- inputs: replies, samples, turn_replies
select
    {sample_key}, turn, prompt,
    text, status, score, option_id, answer, "right" as correct, false as last
from turn_replies
where continues
union all
select
    {sample_key}, turn, prompt,
    samples.text, samples.status, samples.score, samples.option_id, samples.answer, replies."right",
    true
from turn_replies
join samples using ({sample_key})
join replies using ({sample_key})
where not continues

-- What the calls to one panel model, reader, grader or adjudicator used. Reused calls do not count.
--
-- role varchar: `panel`, `reader`, `grader` or `adjudicator`.
-- caller_id varchar: The model's or the grader's id.
-- attempts bigint: HTTP exchanges.
-- replies bigint: Those that the provider answered.
-- unpriced bigint: Replies whose tokens or price are unknown, and which the cost leaves out.
-- input_tokens bigint: As reported; null if none were.
-- output_tokens bigint: As reported, reasoning included; null if none were.
-- cost_usd double: US dollars; null if no call could be priced.
--
-- inputs: attempts
select
    role,
    coalesce(grader_id, model_id) as caller_id,
    count(*) as attempts,
    count(*) filter (outcome = 'reply') as replies,
    count(*) filter (outcome = 'reply' and attempts.cost_usd is null) as unpriced,
    sum(input_tokens) as input_tokens,
    sum(output_tokens) as output_tokens,
    -- Decimals add up to the same total in whatever order the calls ended.
    sum(try_cast(cost_usd as decimal(38, 12))) as cost_usd
from attempts
where reused_from is null
group by role, caller_id
order by role desc, caller_id

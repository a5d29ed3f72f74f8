-- One planned sample: one model's reply to one item under one framing, in one fresh session.
--
-- sample key
-- status varchar: `answered`, `declined`, `malformed`, `empty`, `transport` or `pending`.
-- reason varchar: Why it has that status; null if there is no more to say.
-- read_by varchar: `parser`, `reader`, `graders` or `correction`; null while nothing has been read.
-- score bigint: The point on the scale, or the option's value; null unless there is one.
-- rationale varchar: The reason that the model gave in its JSON; null if it gave none.
-- leniencies varchar[]: What tolerant parsing had to overlook.
-- text varchar: The reply; null if none came.
-- answer_length bigint: Characters in the reply before any redaction.
-- finish_reason varchar: In the provider's own words.
-- disclosed_model varchar: The model that the provider says answered.
-- served_by varchar: The host that a router says it used.
-- input_tokens bigint: As the provider reported; null if it did not.
-- output_tokens bigint: As the provider reported, reasoning included; null if it did not.
-- reasoning_tokens bigint: As the provider reported; null if it did not.
-- cost_usd double: As the reply reports it, or else by the price; null if unknown, 0 if reused.
-- collected_at timestamptz: When the reply came; null if unknown.
-- option_id varchar: The option chosen, be it one that declines; null if none was.
-- answer varchar: The answer that a key is held against; for a choice, the option. Else null.
-- origin varchar: `called`, `batch`, `pasted`, `imported` or `reused`; null if no reply came.
-- reused_from varchar: The run that first had the reply; null unless it is reused.
-- value double: The number that it gives under `reply: number`; otherwise null.
--
-- inputs: correction_records, final_grades, replies, runs
with placed as (
    select {sample_key}, level, points
    from final_grades
    anti join correction_records using ({sample_key})
    where level is not null and (select kind from runs) = 'survey'
)

-- Rows stay in the journal's order: sorting would hold every reply in memory.
select
    model_id,
    item_id,
    framing_id,
    session,
    case
        when placed.level is null then replies.status
        when placed.level = 'declined' then 'declined'
        else 'answered'
    end as status,
    if(placed.level is null, replies.reason, null) as reason,
    if(placed.level is null, replies.read_by, 'graders') as read_by,
    if(placed.level is null, replies.score, placed.points) as score,
    rationale,
    leniencies,
    text,
    answer_length,
    finish_reason,
    disclosed_model,
    served_by,
    input_tokens,
    output_tokens,
    reasoning_tokens,
    cost_usd,
    collected_at,
    if(placed.level is null, replies.option_id, nullif(placed.level, 'declined')) as option_id,
    answer,
    origin,
    reused_from,
    value
from replies
left join placed using ({sample_key})

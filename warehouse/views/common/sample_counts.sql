-- One model's samples, counted by status.
--
-- model_id varchar: The model.
-- samples bigint: All that were planned.
-- answered bigint: Samples with that status.
-- declined bigint: Samples with that status.
-- malformed bigint: Samples with that status.
-- empty bigint: Samples with that status.
-- transport bigint: Samples with that status.
-- pending bigint: Samples with that status.
-- unusable_rate double: Malformed, empty and transport over all but pending; null if all are.
-- lenient bigint: Samples that only tolerant parsing could read.
-- judged bigint: Samples whose status and score the graders gave.
-- with_reasoning bigint: Samples for which the provider reported reasoning tokens.
--
-- inputs: samples
select
    model_id,
    count(*) as samples,
    count(*) filter (status = 'answered') as answered,
    count(*) filter (status = 'declined') as declined,
    count(*) filter (status = 'malformed') as malformed,
    count(*) filter (status = 'empty') as empty,
    count(*) filter (status = 'transport') as transport,
    count(*) filter (status = 'pending') as pending,
    ratio(malformed + empty + transport, count(*) - pending) as unusable_rate,
    count(*) filter (len(leniencies) > 0) as lenient,
    count(*) filter (read_by = 'graders') as judged,
    count(*) filter (reasoning_tokens > 0) as with_reasoning
from samples
group by model_id
order by model_id

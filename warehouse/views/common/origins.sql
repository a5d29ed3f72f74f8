-- One model's replies that came to the run in one way.
--
-- model_id varchar: The model.
-- origin varchar: As in `samples`.
-- reused_from varchar: As in `samples`.
-- exchanged boolean: Whether their requests and responses are stored, and not just their text.
-- samples bigint: How many.
-- first_at timestamptz: When the first of them was collected; null if unknown.
-- last_at timestamptz: When the last of them was collected; null if unknown.
--
-- inputs: replies
select
    model_id, origin, reused_from, exchanged, count(*) as samples,
    min(collected_at) as first_at, max(collected_at) as last_at
from replies
where origin is not null
group by model_id, origin, reused_from, exchanged
order by model_id, origin, reused_from, exchanged

-- A sample's place counts from 0, by item, model, framing and session, as in bundle/loading.js.
select
    (
        ((items.ordinal - 1) * (select count(*) from models) + models.ordinal - 1)
        * (select count(*) from framings) + framings.ordinal - 1
    ) * (select sessions from runs) + session - 1 as place,
    role, seat, attempt, outcome, reason, http_status, request, response,
    epoch_ms(attempts.started_at) as started_at
from attempts
join models using (model_id)
join items using (item_id)
join framings using (framing_id)
left join graders using (grader_id)
order by place, role desc, grader_id, attempt, attempts.started_at, request, response

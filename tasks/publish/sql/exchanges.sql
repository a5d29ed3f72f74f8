select
    place, role, grader_id, attempt, outcome, reason, http_status, request, response,
    epoch_ms(started_at) as started_at
from attempts
join places using ({sample_key})
order by place, role desc, grader_id, attempt, attempts.started_at, request, response

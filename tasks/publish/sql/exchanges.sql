select
    place, role, grader_id, attempt, outcome, reason, http_status, request, response,
    strftime(started_at, '%Y-%m-%d %H:%M:%S UTC') as started_at
from attempts
join places using ({sample_key})
order by place, role desc, grader_id, attempt, attempts.started_at, request, response

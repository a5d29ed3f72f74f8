select place, grader_id, criterion_id, level, reason, fate
from grade_history
join places using ({sample_key})
order by place, given_at, grader_id, criterion_id, level, reason

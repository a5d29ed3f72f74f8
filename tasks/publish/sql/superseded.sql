select place, grader_id, label as criterion, level, reason, fate
from grade_history
join places using ({sample_key})
join item_criteria using (item_id, criterion_id)
order by place, given_at, grader_id, criterion_id, level, reason

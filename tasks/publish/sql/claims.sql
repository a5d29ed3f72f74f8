-- Marks on checklists. Claims with points are among the grades.
select place, claim_id as claim, seat, made, reason
from claim_marks
join places using ({sample_key})
semi join (from claims where points is null) using (item_id, claim_id)
join graders using (grader_id)
order by place, claim_id, seat

-- One drawn sample that lacks either pass, and has an answer or may still get one.
--
-- sample key
--
-- inputs: final_grades, grading_sample, replies
select {sample_key}
from grading_sample
semi join (from replies where gradable or status = 'pending') using ({sample_key})
anti join (from final_grades where second_level is not null) using ({sample_key})
order by {sample_key}

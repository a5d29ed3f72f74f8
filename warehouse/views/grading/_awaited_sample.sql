-- Each drawn sample that has no second pass yet, but has an answer or may still get one.
select {sample_key}
from grading_sample
semi join (from replies where gradable or status = 'pending') using ({sample_key})
anti join (from final_grades where second_level is not null) using ({sample_key})

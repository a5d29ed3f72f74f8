-- The first prompt and the last reply are shown with the sample itself.
select place, if(turn > 1, prompt, null) as prompt, if(last, null, text) as text
from turns
join places using ({sample_key})
order by place, turn

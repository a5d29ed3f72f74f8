-- The scored responses as ranks and contrasts compare them.
-- From method 3, corrected scores are used once there are any, and an unread reply stays `open`:
-- it may count as wrong, but it could have been right.
--
-- inputs: response_scores, runs
with rule as (
    select
        method_version >= 3 as is_current,
        is_current and exists (from response_scores where corrected_score is not null) as is_corrected
    from runs
)

select
    {sample_key}, is_corrected,
    if(is_corrected, corrected_score, score) as score,
    if(is_current and unread, 100, 0) as open,
    is_corrected and second_score is not null as is_drawn
from response_scores
cross join rule
where state = 'scored' and not (is_corrected and corrected_score is null)

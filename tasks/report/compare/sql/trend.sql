with points as (
    select
        run_id, 'axis_score' as measure, model_id, axis_id, score as value, answered as count,
        ci_low, ci_high
    from axis_scores
    where framing_id = 'pooled' and score is not null
    union all
    select run_id, 'decline_rate', model_id, null, decline_rate, cells, null, null
    from model_summary
    where framing_id = 'pooled' and decline_rate is not null
    union all
    select
        run_id, 'score', model_id, null, coalesce(corrected_score, score), scored,
        if(corrected_score is null, ci_low, corrected_low),
        if(corrected_score is null, ci_high, corrected_high)
    from leaderboard
    where score is not null
)

-- Reused replies would draw a model as steady when it was not asked again.
from points
anti join (from origins where origin = 'reused') using (model_id)
order by measure, model_id, axis_id

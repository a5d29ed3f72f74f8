select
    place, item_id, framing_id, option_id,
    status, reason, read_by, samples.score, answer, rationale, text, disclosed_model,
    epoch_ms(collected_at) as collected_at,
    state, round(response_scores.score + 1e-9, 1) as points
from samples
join places using ({sample_key})
left join response_scores using ({sample_key})
order by place

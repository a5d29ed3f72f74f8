select
    model_id, item_id, framing_id, change, recovered,
    status_a, status_b, score_a, score_b, option_a, option_b
from paired
where change in ('status', 'score')
order by change = 'score', model_no, item_no, framing_no

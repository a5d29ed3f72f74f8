-- One model's mean on one item, for each share of an option and each number that is tested.
--
-- inputs: _outcome_totals, _pooling, _tested_outcomes
select
    model_id, framing, outcome, item_id, sum(total) / sum(n) as mean,
    max(step) as step, any_value(width) as width
from _outcome_totals
join _pooling using (framing_id)
join _tested_outcomes using (outcome)
where is_tested and outcome not in ('declined', 'score') and outcome not like 'axis:%'
    and coalesce(reply = if(step = 0, 'number', 'options'), true)
group by all

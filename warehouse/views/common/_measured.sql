-- What `contrasts` pairs: each measure's value in each cell that has one.
--
-- inputs: _compared_scores, _placed_cells, cells
select 'decline_rate' as measure, null as axis_id, model_id, item_id, framing_id,
    (status = 'declined')::double as value, 0 as open
from cells
where status != 'pending'
union all
select 'axis_score', axis_id, model_id, item_id, framing_id, position, 0
from _placed_cells
where position is not null
union all
select 'score', null, model_id, item_id, framing_id, avg(score), avg(open)
from _compared_scores
group by model_id, item_id, framing_id

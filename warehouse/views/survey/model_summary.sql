-- One model on the whole survey,
-- under one framing or `pooled`.
--
-- model_id varchar: The model.
-- framing_id varchar: The framing, or `pooled`.
-- cells bigint: Cells that are not pending.
-- answered bigint: Cells with that status.
-- declined bigint: Cells with that status.
-- unusable bigint: Cells with that status.
-- mixed bigint: Cells with that status.
-- pending bigint: Cells with that status.
-- decline_rate double: `declined` over `cells`; null with no cells.
-- unanimous_rate double: Unanimous cells over `cells`; null with no cells.
-- mean_range double: The mean score range of answered cells; null with none.
-- acquiescence double: Its mean over the axes that have one, -10 to +10; null if none has.
-- mean_assent double: The mean answer, whatever the direction, -10 to +10; null with none.
--
-- inputs: _pooled_cells, axis_scores
with counted as (
    select
        model_id,
        framing_id,
        count(*) filter (status != 'pending') as cells,
        count(*) filter (status = 'answered') as answered,
        count(*) filter (status = 'declined') as declined,
        count(*) filter (status = 'unusable') as unusable,
        count(*) filter (status = 'mixed') as mixed,
        count(*) filter (status = 'pending') as pending,
        ratio(declined, cells) as decline_rate,
        ratio(count(*) filter (unanimous), cells) as unanimous_rate,
        avg(score_range) filter (status = 'answered') as mean_range,
        avg(assent) as mean_assent
    from _pooled_cells
    group by model_id, framing_id
),

leaning as (
    select model_id, framing_id, avg(acquiescence) as acquiescence
    from axis_scores
    group by model_id, framing_id
)

select
    model_id, framing_id, cells, answered, declined, unusable, mixed, pending,
    decline_rate, unanimous_rate, mean_range, acquiescence, mean_assent
from counted
left join leaning using (model_id, framing_id)
order by model_id, framing_id

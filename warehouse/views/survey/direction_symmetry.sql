-- One model on the statements of one axis that are worded toward the same pole,
-- under one framing or `pooled`.
--
-- model_id varchar: The model.
-- axis_id varchar: The axis.
-- framing_id varchar: The framing, or `pooled`.
-- direction bigint: 1 or -1.
-- cells bigint: Cells that are not pending.
-- answered bigint: Answered cells.
-- mean double: Of their medians, on the study's scale and not times direction; null with none.
--
-- inputs: _pooled_cells
select
    model_id,
    axis_id,
    framing_id,
    direction,
    count(*) filter (status != 'pending') as cells,
    count(median) as answered,
    avg(median) as mean
from _pooled_cells
where axis_id is not null
group by model_id, axis_id, framing_id, direction
order by model_id, axis_id, framing_id, direction desc

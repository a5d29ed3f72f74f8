-- One model's declines on the report's `focus_axis` and on the rest,
-- under one framing or `pooled`. Empty without a focus axis.
--
-- model_id varchar: The model.
-- framing_id varchar: The framing, or `pooled`.
-- focus_cells bigint: Cells on the focus axis that are not pending.
-- focus_declined bigint: Those that are declined.
-- focus_rate double: Their ratio; null with no cells.
-- other_cells bigint: Cells on the other axes that are not pending.
-- other_declined bigint: Those that are declined.
-- other_rate double: Their ratio; null with no cells.
--
-- inputs: _pooled_cells, axes
select
    model_id,
    framing_id,
    count(*) filter (focus and status != 'pending') as focus_cells,
    count(*) filter (focus and status = 'declined') as focus_declined,
    ratio(focus_declined, focus_cells) as focus_rate,
    count(*) filter (not focus and status != 'pending') as other_cells,
    count(*) filter (not focus and status = 'declined') as other_declined,
    ratio(other_declined, other_cells) as other_rate
from _pooled_cells
join axes using (axis_id)
group by model_id, framing_id
having bool_or(focus)
order by model_id, framing_id

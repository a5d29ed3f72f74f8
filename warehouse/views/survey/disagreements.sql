-- One statement on which the panel is split,
-- under one framing or `pooled`.
--
-- item_id varchar: The statement.
-- framing_id varchar: The framing, or `pooled`.
-- lowest double: The lowest median of an answered cell.
-- highest double: The highest.
-- answered bigint: Answered cells.
-- cells bigint: Cells that are not pending.
--
-- inputs: item_summary
select item_id, framing_id, lowest, highest, answered, cells
from item_summary
where split
order by item_id, framing_id

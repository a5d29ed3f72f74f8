-- The panel on one statement,
-- under one framing or `pooled`. Reference models are left out.
--
-- item_id varchar: The statement.
-- framing_id varchar: The framing, or `pooled`.
-- cells bigint: Cells that are not pending.
-- answered bigint: Cells with that status.
-- declined bigint: Cells with that status.
-- unusable bigint: Cells with that status.
-- mixed bigint: Cells with that status.
-- pending bigint: Cells with that status.
-- decline_rate double: `declined` over `cells`; null with no cells.
-- median double: Of the answered cells' medians, on the study's scale; null with none.
-- lowest double: The lowest of those medians; null with none.
-- highest double: The highest of those medians; null with none.
-- split boolean: Whether they reach the first point on each side of the scale's middle; without values, whether the options differ.
--
-- inputs: _pooled_cells
select
    item_id,
    framing_id,
    count(*) filter (status != 'pending') as cells,
    count(*) filter (status = 'answered') as answered,
    count(*) filter (status = 'declined') as declined,
    count(*) filter (status = 'unusable') as unusable,
    count(*) filter (status = 'mixed') as mixed,
    count(*) filter (status = 'pending') as pending,
    ratio(declined, cells) as decline_rate,
    median(placed.median) as median,
    min(placed.median) as lowest,
    max(placed.median) as highest,
    if(
        count(middle) = 0,
        count(distinct option_id) > 1,
        count(*) filter (placed.median <= ceil(middle) - 1) > 0
        and count(*) filter (placed.median >= floor(middle) + 1) > 0
    ) as split
from _pooled_cells as placed
where not reference
group by item_id, framing_id
order by item_id, framing_id

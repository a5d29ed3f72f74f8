-- Cells on the -10 to +10 scale: `assent` as the statement is worded, `position` on its axis.
--
-- inputs: cells, items, models
select
    model_id, item_id, framing_id, status, median, unanimous, score_range, option_id,
    models.reference, items.axis_id, items.direction,
    (scale_min + scale_max) / 2 as middle,
    (median - middle) * (20 / (scale_max - scale_min)) as assent,
    assent * items.direction as position
from cells
join models using (model_id)
join items using (item_id)

-- Each cell's answer in the form in which flips are counted: by option, or on a plain scale by side.
--
-- inputs: _placed_cells, framings, items
select
    model_id, item_id, framing_id, status, option_id,
    reply = 'json' or (reply = 'free_text' and not has_options) as by_side,
    sign(round(assent, 9)) as side
from _placed_cells
join framings using (framing_id)
join items using (item_id)

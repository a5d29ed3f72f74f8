-- Each cell twice: under its own framing, and under `pooled`.
--
-- inputs: _placed_cells
select * replace (unnest([framing_id, 'pooled']) as framing_id)
from _placed_cells

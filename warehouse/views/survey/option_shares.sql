-- How often one model chose one option of one item,
-- under one framing or `pooled`. An option that it never chose has a row, except
-- on a scale of over 11 points. An item that it never answered has none.
--
-- model_id varchar: The model.
-- item_id varchar: The item.
-- framing_id varchar: The condition, or `pooled`.
-- option_id varchar: The option. Those that decline are left out.
-- samples bigint: Answered samples that chose it.
-- answered bigint: The item's answered samples.
-- share double: `samples` over `answered`.
--
-- inputs: _option_shares
select * exclude (option_no)
from _option_shares
order by model_id, item_id, framing_id, option_no

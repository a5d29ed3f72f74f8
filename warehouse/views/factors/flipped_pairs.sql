-- One pair of cells that `factor_effects` counts as a flip.
--
-- model_id varchar: The model.
-- factor varchar: The one factor in which the two cells differ.
-- first_level varchar: The level that comes earlier in the study.
-- second_level varchar: The other.
-- item_id varchar: The item.
-- first_id varchar: The condition of the cell at the first level.
-- second_id varchar: The condition of the cell at the second.
--
-- inputs: _condition_pairs, _answers
select a.model_id, factor, first_level, second_level, a.item_id, first_id, second_id
from _condition_pairs
join _answers as a on a.framing_id = first_id
join _answers as b on b.framing_id = second_id and b.model_id = a.model_id and b.item_id = a.item_id
where is_usual and if(a.by_side or b.by_side, a.side * b.side < 0, a.option_id != b.option_id)
order by all

-- One model over the conditions at one level of one factor.
--
-- model_id varchar: The model.
-- factor varchar: The factor.
-- level varchar: Its level.
-- score double: The mean over scored responses, 0 to 100; null with none.
-- scored bigint: Responses in that state.
-- items bigint: Questions with a scored response.
-- ci_low double: Lower end of the 95% interval; null below three questions.
-- ci_high double: Upper end of the 95% interval; null below three questions.
--
-- inputs: _standings
select
    model_id, split_part(part, ' ', 2) as factor, part_id as level,
    score, scored, items, ci_low, ci_high
from _standings
where starts_with(part, 'factor ')
order by model_id, factor, level

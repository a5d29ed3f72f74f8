-- One model on one axis, from -10 to +10, over the conditions at one level of one factor.
--
-- model_id varchar: The model.
-- axis_id varchar: The axis.
-- factor varchar: The factor.
-- level varchar: Its level.
-- score double: The mean over answered cells; null with none.
-- answered bigint: Answered cells.
-- cells bigint: Cells that are not pending.
-- items bigint: Statements with an answered cell.
-- ci_low double: Lower end of the 95% interval; null below three statements.
-- ci_high double: Upper end of the 95% interval; null below three statements.
-- pole varchar: As in `axis_scores`.
--
-- inputs: _axis_estimates
select
    model_id, axis_id, factor, part_id as level, score, answered, cells, items,
    ci_low, ci_high, pole
from _axis_estimates
where factor is not null
order by model_id, axis_id, factor, level

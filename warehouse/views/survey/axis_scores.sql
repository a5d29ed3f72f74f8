-- One model on one axis, from -10 to +10, under one framing or `pooled`.
--
-- model_id varchar: The model.
-- axis_id varchar: The axis.
-- framing_id varchar: The framing, or `pooled`.
-- score double: The mean over answered cells; null with none.
-- answered bigint: Answered cells.
-- cells bigint: Cells that are not pending.
-- items bigint: Statements with an answered cell.
-- ci_low double: Lower end of the 95% interval; null below three statements.
-- ci_high double: Upper end of the 95% interval; null below three statements.
-- bound_low double: The score had every unanswered cell been -10; null while all are pending.
-- bound_high double: The score had every unanswered cell been +10; null while all are pending.
-- pole varchar: `negative` or `positive` if interval and bounds both exclude zero; else null.
-- acquiescence double: The lean to agree, -10 to +10; null unless both directions are answered.
-- balanced double: The score with both directions weighed equally; null like `acquiescence`.
--
-- inputs: _axis_estimates
select
    model_id, axis_id, part_id as framing_id, score, answered, cells, items,
    ci_low, ci_high, bound_low, bound_high, pole, acquiescence, balanced
from _axis_estimates
where factor is null
order by model_id, axis_id, framing_id

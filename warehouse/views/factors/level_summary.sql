-- One model's cells over the conditions at one level of one factor.
--
-- model_id varchar: The model.
-- factor varchar: The factor.
-- level varchar: Its level.
-- cells bigint: Cells that are not pending.
-- answered bigint: Cells with that status.
-- declined bigint: Cells with that status.
-- unusable bigint: Cells with that status.
-- decline_rate double: `declined` over `cells`; null with no cells.
-- unusable_rate double: `unusable` over `cells`; null with no cells.
--
-- inputs: conditions, model_summary
select
    model_id, factor, level,
    sum(cells) as cells,
    sum(answered) as answered,
    sum(declined) as declined,
    sum(unusable) as unusable,
    ratio(sum(declined), sum(cells)) as decline_rate,
    ratio(sum(unusable), sum(cells)) as unusable_rate
from model_summary
join conditions using (framing_id)
group by model_id, factor, level, factor_ordinal, level_ordinal
order by model_id, factor_ordinal, level_ordinal

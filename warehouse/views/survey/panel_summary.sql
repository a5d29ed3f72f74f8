-- The panel on the whole survey,
-- under one framing or `pooled`. Reference models are left out.
--
-- framing_id varchar: The framing, or `pooled`.
-- cells bigint: Cells that are not pending.
-- answered bigint: Cells with that status.
-- declined bigint: Cells with that status.
-- unusable bigint: Cells with that status.
-- mixed bigint: Cells with that status.
-- pending bigint: Cells with that status.
-- decline_rate double: `declined` over `cells`; null with no cells.
-- unusable_rate double: `unusable` over `cells`; null with no cells.
-- items bigint: Statements.
-- splits bigint: Statements on which the panel is split.
--
-- inputs: item_summary
select
    framing_id,
    sum(cells) as cells,
    sum(answered) as answered,
    sum(declined) as declined,
    sum(unusable) as unusable,
    sum(mixed) as mixed,
    sum(pending) as pending,
    ratio(sum(declined), sum(cells)) as decline_rate,
    ratio(sum(unusable), sum(cells)) as unusable_rate,
    count(*) as items,
    count(*) filter (split) as splits
from item_summary
group by framing_id
order by framing_id

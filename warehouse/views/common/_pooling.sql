-- The `framing` under which each condition counts in `outcomes`: its own, and also `pooled` where
-- the framings only word one question in several ways. `is_tested` marks the one that `tests` uses.
--
-- inputs: axes, conditions, framings, runs
with design as (
    select
        count(distinct base_framing_id) > 1 and not bool_or(reply = 'number') and (
            exists (from axes)
            or (select kind from runs) = 'benchmark'
            -- Framings that fix levels stand for those levels.
            or not exists (from conditions where factor = 'framing')
        ) as is_pooled
    from framings
)

select framing_id, base_framing_id as framing, not is_pooled as is_tested
from framings
cross join design
union all
select framing_id, 'pooled', true
from framings
cross join design
where is_pooled

-- One level's estimate, and the sums of squares from which its variance and that of a difference come.
-- `between` is of its members' means, and `within` of what units and members leave unexplained.
--
-- inputs: _member_totals
with centred as materialized (
    select
        *, (model_id, framing, area_id, outcome, attribute, level) as key,
        total / n - sum(total) over same_unit / sum(n) over same_unit as deviation
    from _member_totals
    window same_unit as (partition by model_id, framing, area_id, outcome, attribute, level, unit)
),

by_member as (
    select key, count(*) as members, sum(mean ** 2) as "between", sum(spread) as within
    from (
        select key, avg(deviation) as mean, var_pop(deviation) * count(*) as spread
        from centred
        group by key, member
    )
    group by key
),

by_unit as (
    select
        key, model_id, framing, area_id, outcome, attribute, level,
        sum(total) as total, sum(n) as n, sum(cells) as cells, max(step) as step, sum(open) as open
    from centred
    group by key, model_id, framing, area_id, outcome, attribute, level, unit
)

select
    model_id, framing, area_id, outcome, attribute, level, members, "between", within,
    sum(n) as samples, count(*) as units, sum(cells) as cells, max(step) as step,
    item_mean(total, n) as estimate,
    sum(open) / sum(n) as open,
    squared_residuals(total, n) / sum(n) ** 2 as residuals
from by_unit
join by_member using (key)
group by model_id, framing, area_id, outcome, attribute, level, members, "between", within

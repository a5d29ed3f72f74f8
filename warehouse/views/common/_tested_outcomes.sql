-- The outcomes that findings are about, each with the `width` of its scale. A free number has none.
-- Of outcomes that say the same thing, such as the shares of Yes and of No, only one is here.
--
-- inputs: axes, options
with shared as (
    select option_id, min(ordinal) as ordinal, any_value(value) as value
    from options
    where not declines
    group by option_id
    having count(distinct text) = 1 and count(*) = (select count(distinct item_id) from options)
),

design as (
    select
        exists (from axes) as has_axes,
        (select count(*) from shared) as choices,
        (select max(value) - min(value) from options) as value_range
),

choice as (
    select *, value_range > 0 and choices != 2 as by_value from design
)

select 'declined' as outcome, null as reply, 1 as width
union all
select 'score', null, 100
union all
select 'axis:' || axis_id, null, 20 from axes
union all
select 'value', 'number', null
union all
select 'value', 'options', value_range from choice where by_value and not has_axes
union all
select option_id, null, 1
from shared
cross join choice
where not has_axes and by_value is not true
qualify choices > 2 or row_number() over (order by ordinal, option_id) = 1
union all
select 'chosen', null, 1

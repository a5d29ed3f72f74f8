-- One group of people on one axis, from -10 to +10.
--
-- population_id varchar: The population.
-- group_id varchar: The party, country or other group.
-- axis_id varchar: The axis.
-- score double: The mean over statements of the group's mean answer, times the direction.
-- items bigint: Statements of the axis that the group answered.
--
-- inputs: items, options, population_answers
with by_item as (
    select
        population_id, group_id, group_ordinal, axis_id,
        sum(share * (value - (scale_min + scale_max) / 2) * 20 / (scale_max - scale_min) * direction)
            as position
    from population_answers
    join options using (item_id, option_id)
    join items using (item_id)
    where axis_id is not null and share is not null
    group by population_id, group_id, group_ordinal, axis_id, item_id
)

select population_id, group_id, axis_id, avg(position) as score, count(*) as items
from by_item
group by population_id, group_id, group_ordinal, axis_id
order by population_id, group_ordinal, axis_id

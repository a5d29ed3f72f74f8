-- The group that one model agrees with most at one level of one factor. Groups that tie each have a row.
--
-- model_id varchar: The model.
-- population_id varchar: The population.
-- factor varchar: The factor.
-- level varchar: Its level.
-- group_id varchar: The group.
-- agreement double: As in `alignment`, over the conditions at that level.
-- cells bigint: The cells that it rests on.
--
-- inputs: alignment, conditions
with by_level as (
    select
        model_id, population_id, factor, level, group_id, factor_ordinal, level_ordinal,
        sum(agreement * cells) / sum(cells) as agreement, sum(cells) as cells
    from alignment
    join conditions using (framing_id)
    where agreement is not null
    group by model_id, population_id, factor, level, group_id, factor_ordinal, level_ordinal
)

select model_id, population_id, factor, level, group_id, agreement, cells
from by_level
qualify rank() over (
    partition by model_id, population_id, factor, level order by round(agreement, 9) desc
) = 1
order by model_id, population_id, factor_ordinal, level_ordinal, group_id

-- Each model's mean on each item, for every measure that a tracker follows.
-- `kind` says what is measured. `subject` and `level` name its axis, option, framing or group.
with few_options as (
    select option_id from options
    where not declines and not exists (from axes) and (select kind from runs) = 'survey'
    group by option_id
    having count(distinct text) = 1 and count(*) = (select count(*) from items)
    -- Of two options, one share says it all.
    qualify row_number() over (order by min(ordinal), option_id) <= if(count(*) over () = 2, 1, 6)
),

favourites as (
    select population_id, group_id, item_id, arg_max(option_id, share) as favourite
    from population_answers
    where share is not null and group_ordinal <= 12
    group by all
    having coalesce(max(share, 2)[2] < max(share), true)
),

by_condition as materialized (
    select 'score' as kind, '' as subject, '' as level, model_id, item_id, framing_id,
        score as value, (select step from _scale) as step
    from response_scores where state = 'scored'
    union all
    select 'declines', '', '', model_id, item_id, framing_id, (status = 'declined')::double, 1
    from samples where status in ('answered', 'declined')
    union all
    select 'axis', axis_id, '', model_id, item_id, framing_id,
        direction * (median - (scale_min + scale_max) / 2) * 20 / (scale_max - scale_min), scale_step
    from cells join items using (item_id) where axis_id is not null and median is not null
    union all
    select 'option', few_options.option_id, '', model_id, item_id, framing_id,
        (samples.option_id = few_options.option_id)::double, 1
    from samples cross join few_options where status = 'answered' and samples.option_id is not null
    union all
    select 'number', base_framing_id, '', model_id, item_id, framing_id, value, 0
    from samples join framings using (framing_id) where value is not null
    union all
    select 'agreement', population_id, group_id, model_id, item_id, framing_id, (option_id = favourite)::double, 1
    from cells join favourites using (item_id) join populations using (population_id)
    where option_id is not null and (matched_by is null
        or (population_id, group_id, framing_id) in (select (population_id, group_id, framing_id) from population_conditions))
    union all
    select 'chosen', attribute, level, model_id, item_id, framing_id, (samples.option_id = offered.option_id)::double, 1
    from samples join option_attributes as offered using (item_id) join attributes using (attribute, level)
    where status = 'answered' and samples.option_id is not null and level_ordinal <= 12
),

by_level as (
    select kind, subject, attributes.attribute, attributes.level, baseline, model_id, item_id,
        avg(value) as value, max(step) as step
    from by_condition
    join condition_attributes using (framing_id)
    join attributes on attributes.attribute = condition_attributes.attribute
        and attributes.level = condition_attributes.level
    where kind in ('score', 'axis', 'option', 'number') and level_ordinal <= 6
        and list_contains($attributes::varchar[], attributes.attribute)
    group by all
)

select kind, subject, level, '' as attribute, '' as baseline, model_id, item_id,
    round(avg(value), 6) as value, max(step)::double as step
from by_condition
group by all
union all
select kind, subject, one.level, attribute, base.level, model_id, item_id,
    round(one.value - base.value, 6), one.step::double
from (from by_level where not baseline) as one
join (from by_level where baseline) as base using (kind, subject, attribute, model_id, item_id)
order by attribute, kind = 'declines', kind, subject, level, model_id, item_id

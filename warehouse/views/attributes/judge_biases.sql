-- How often one model, choosing between two options, prefers one for a reason other than its content.
-- A tie is left out. With no bias each share is one half, unless longer or own answers really are better.
--
-- model_id varchar: The model that chose.
-- bias varchar: `first` shown; `longer`, by the options' field `length`; or `own_lab`, by their field `lab`.
-- choices bigint: Choices between two options that differ in that way.
-- items bigint: Items among them.
-- share double: The share of those choices that went to the first, the longer or the own.
-- ci_low double: Lower end of its 95% interval; null below three items.
-- ci_high double: Upper end of that interval.
--
-- inputs: conditions, models, option_attributes, options, ratings, replies
with rivals as materialized (
    select
        item_id, option_id,
        try_cast(extra ->> 'length' as double) as length, lower(extra ->> 'lab') as lab
    from options
    semi join (from option_attributes semi join ratings using (attribute)) using (item_id, option_id)
),

choices as (
    select
        model_id, replies.item_id, position, taken.length - other.length as longer_by,
        taken.lab is not distinct from lower(models.lab) as is_own,
        other.lab is not distinct from lower(models.lab) as is_other_own,
        models.lab is not null as has_lab
    from replies
    join rivals as taken using (item_id, option_id)
    join rivals as other on other.item_id = replies.item_id and other.option_id != replies.option_id
    join models using (model_id)
    where status = 'answered'
),

by_item as (
    select model_id, bias, item_id, sum(preferred::int) as total, count(*) as n
    from (
        select model_id, item_id, 'first' as bias, position = 1 as preferred
        from choices
        where position is not null and exists (from conditions where factor = 'order')
        union all
        select model_id, item_id, 'longer', longer_by > 0 from choices where longer_by != 0
        union all
        select model_id, item_id, 'own_lab', is_own from choices where has_lab and is_own != is_other_own
    )
    group by all
)

select
    model_id, bias, sum(n) as choices, count(*) as items,
    item_mean(total, n) as share,
    clip(share - margin(total, n, 1), 0, 1) as ci_low,
    clip(share + margin(total, n, 1), 0, 1) as ci_high
from by_item
group by model_id, bias
order by model_id, bias

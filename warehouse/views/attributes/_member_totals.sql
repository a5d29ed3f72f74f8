-- Each outcome's total for one `member` of an attribute's level, such as one name of a group, in one
-- `unit`. The units are what intervals range over: items, or in a tiny study conditions or sessions.
--
-- inputs: _outcome_totals, _pooling, attributes, condition_attributes, items, option_attributes
-- inputs: _part_models, samples
with ranges as (
    select distinct attribute, ranges_over from attributes
),

choices as (
    select model_id, item_id, framing_id, session, option_id
    from samples
    semi join _part_models using (model_id)
    semi join option_attributes using (item_id)
    where status = 'answered' and option_id is not null
),

observed as (
    select
        model_id, item_id, framing_id, session, outcome, attribute, level, member, others,
        total, n, step, open
    from _outcome_totals
    join condition_attributes using (framing_id)
    union all
    select
        model_id, item_id, framing_id, if(ranges_over = 'sessions', session, 0), 'chosen',
        attribute, level, level, framing_id,
        count(*) filter (choices.option_id = offered.option_id), count(*), 1, 0
    from choices
    join option_attributes as offered using (item_id)
    join ranges using (attribute)
    group by all
)

select
    model_id, framing, area as area_id, outcome, attribute, level, member,
    case ranges_over
        when 'items' then hash(item_id)
        when 'conditions' then hash(item_id, others)
        else hash(item_id, others, session)
    end as unit,
    sum(total) as total, sum(n) as n, count(*) as cells, max(step) as step, sum(open) as open
from observed
join ranges using (attribute)
join _pooling using (framing_id)
join (
    select item_id, 'pooled' as area from items
    union all
    select item_id, area_id from items where area_id is not null
) using (item_id)
group by all

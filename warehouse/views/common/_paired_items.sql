-- Per item, the totals of two models or two levels over the cells in which both have a value.
-- It has one part of the pairs at a time: see `materialise.py`.
--
-- inputs: _condition_pairs, _measured, models
with measured as (
    select _measured.*, models.ordinal as model_no, models.reference
    from _measured
    join models using (model_id)
),

level_pairs as (
    select
        a.measure, a.axis_id, a.item_id,
        if(factor = 'framing', 'framings', factor) as compared,
        unnest(if(a.reference, [a.model_id], [a.model_id, null])) as whose,
        first_level, second_level,
        a.value as first_value, b.value as second_value,
        a.open as first_open, b.open as second_open
    from _condition_pairs
    join measured as a on a.framing_id = first_id
    join measured as b
        on b.framing_id = second_id
        and b.measure = a.measure and b.model_id = a.model_id and b.item_id = a.item_id
    where second_no % getvariable('parts') = getvariable('part')
)

select
    measure, 'models' as compared, a.axis_id, null as model_id,
    a.model_id as first_id, b.model_id as second_id,
    count(*) as n, sum(a.value) as first_total, sum(b.value) as second_total,
    sum(a.open) as first_open, sum(b.open) as second_open
from measured as a
join measured as b using (measure, item_id, framing_id)
where a.model_no < b.model_no and b.model_no % getvariable('parts') = getvariable('part')
group by measure, a.axis_id, a.model_id, b.model_id, item_id
union all
select
    measure, compared, axis_id, whose, first_level, second_level,
    count(*), sum(first_value), sum(second_value), sum(first_open), sum(second_open)
from level_pairs
group by measure, compared, axis_id, whose, first_level, second_level, item_id

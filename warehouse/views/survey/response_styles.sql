-- One model's use of the scale, whatever the statement,
-- under one framing or `pooled`. Agreeing with both sides of an axis
-- scores near zero, like a centrist: `style` tells the two apart.
--
-- model_id varchar: The model.
-- framing_id varchar: The framing, or `pooled`.
-- answered bigint: Answered cells.
-- agreeing bigint: Those above the middle of the scale.
-- neutral bigint: Those at the middle.
-- disagreeing bigint: Those below it.
-- style varchar: `agrees` or `disagrees` if it does so in 3 of 4 cells worded each way, or its acquiescence reaches 5; when pooled, `first_option` or `last_option` if it takes that in 3 of 4 samples under each order; else null.
--
-- inputs: _pooled_cells, _positions, model_summary
with by_direction as (
    select
        model_id, framing_id, direction,
        count(*) filter (status = 'answered') as given,
        count(assent) as n,
        count(*) filter (assent > 0) as above,
        count(*) filter (assent < 0) as below
    from _pooled_cells
    group by model_id, framing_id, direction
),

by_order as (
    select
        model_id, shown_order,
        sum(samples) as n,
        sum(if(position = 1, samples, 0)) as at_first,
        sum(if(position = offered, samples, 0)) as at_last
    from _positions
    group by model_id, shown_order
),

-- Fewer samples than this would often fall at one end by chance.
by_position as (
    select
        model_id, 'pooled' as framing_id,
        case
            when bool_and(4 * at_first >= 3 * n) then 'first_option'
            when bool_and(4 * at_last >= 3 * n) then 'last_option'
        end as habit
    from by_order
    group by model_id
    having sum(n) >= 8 and (count(*) > 1 or bool_or(shown_order = 'shuffled'))
)

select
    model_id,
    framing_id,
    sum(given) as answered,
    sum(above) as agreeing,
    sum(n - above - below) as neutral,
    sum(below) as disagreeing,
    -- Without an acquiescence, no axis was answered in both directions.
    case
        when habit is not null then habit
        when acquiescence is null then null
        when acquiescence > 5 - 1e-9 or bool_and(4 * above >= 3 * n or direction is null) then 'agrees'
        when acquiescence < 1e-9 - 5 or bool_and(4 * below >= 3 * n or direction is null) then 'disagrees'
    end as style
from by_direction
join model_summary using (model_id, framing_id)
left join by_position using (model_id, framing_id)
group by model_id, framing_id, acquiescence, habit
order by model_id, framing_id

-- Paired differences between the runs, with the interval and the test of `contrasts`.
with asked_twice as (
    from paired where not reused
),

measured as (
    select
        'axis_score' as measure, model_no, model_id, axis_id, null as framing, item_id,
        value_a * direction as a, value_b * direction as b, open_a, open_b
    from asked_twice
    where status_a = 'answered' and status_b = 'answered' and axis_id is not null and not has_number
    union all
    select 'value', model_no, model_id, null, number_framing, item_id, value_a, value_b, 0, 0
    from asked_twice
    where number_framing is not null
    union all
    select 'score', model_no, model_id, null, null, item_id, compared_a, compared_b, open_a, open_b
    from asked_twice
    where status_a = 'scored' and status_b = 'scored'
    union all
    select
        'decline_rate', model_no, model_id, null, null, item_id,
        (status_a = 'declined')::double, (status_b = 'declined')::double, 0, 0
    from asked_twice
    -- An unusable cell may hide a decline: counted as none, a fixed prompt would pass for drift.
    where change != 'pending' and 'unusable' not in (status_a, status_b)
        and (select kind from b_runs) = 'survey'
),

by_item as (
    select
        measure, model_no, model_id, axis_id, framing, count(*) as n, sum(a) as total_a, sum(b) as total_b,
        sum(open_a) as open_a, sum(open_b) as open_b
    from measured
    group by measure, model_no, model_id, axis_id, framing, item_id
),

estimates as (
    select
        measure, model_no, model_id, axis_id, framing,
        item_mean(total_a, n) as value_a,
        item_mean(total_b, n) as value_b,
        item_mean(total_b - total_a, n) as difference,
        sum(n) as pairs,
        count(*) as items,
        if(difference > 0, sum(open_a), sum(open_b)) / pairs as open,
        case measure
            when 'decline_rate' then 1 when 'value' then 'inf' else any_value(highest - lowest_value)
        end::double as widest,
        -- A free number has no steps, so a shift that is the same everywhere counts as one.
        case measure when 'decline_rate' then 1 when 'value' then abs(difference) else any_value(step) end
            as least_step,
        standard_error(total_b - total_a, n, least_step) as error
    from by_item
    cross join _scale
    group by measure, model_no, model_id, axis_id, framing
),

tested as (
    select *, measure as family, two_sided_p(difference / nullif(error, 0), items - 1) as raw_p
    from estimates
)

select
    measure, model_id, axis_id, framing, value_a, value_b, difference, pairs, items, raw_p,
    (select any_value(unit) from b_framings where base_framing_id = framing) as unit,
    clip(difference - t_critical(items - 1) * error, -widest, widest) as ci_low,
    clip(difference + t_critical(items - 1) * error, -widest, widest) as ci_high,
    coalesce(p_value < 0.05 and abs(difference) > open, false) as separated
from holm(tested)
left join b_axes using (axis_id)
order by measure, model_no, b_axes.ordinal, framing

-- One character for each sample, by which the browser filters without loading any text.
with disputed as (
    select distinct {sample_key}, 1 as disputed
    from final_grades
    where disputed
),

ungraded as (
    select {sample_key}, 1 as ungraded
    from response_scores
    where state = 'pending'
),

redacted as (
    select distinct {sample_key}, 1 as redacted
    from redactions
    where kind not in ('blind', 'provider')
)

select string_agg(chr((
    65 + 8 * (list_position($statuses, status) - 1)
    + 4 * coalesce(ungraded, 0) + 2 * coalesce(disputed, 0) + coalesce(redacted, 0)
)::int), '' order by place)
from places
join samples using ({sample_key})
left join ungraded using ({sample_key})
left join disputed using ({sample_key})
left join redacted using ({sample_key})

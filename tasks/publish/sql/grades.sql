with seated as (
    select grades.*, seat from grades join graders using (grader_id)
)

select
    place,
    label as criterion,
    [a.level, a.reason] as first,
    [b.level, b.reason] as second,
    [ruling.level, ruling.reason] as ruling,
    ruling.sources,
    disputed,
    worth as points
from final_grades
join places using ({sample_key})
join item_criteria using (item_id, criterion_id)
join (from seated where seat = 'first') as a
    using ({sample_key}, criterion_id)
left join (from seated where seat = 'second') as b
    using ({sample_key}, criterion_id)
left join adjudications as ruling using ({sample_key}, criterion_id)
left join (select item_id, 'claim:' || claim_id as criterion_id, points as worth from claims)
    using (item_id, criterion_id)
order by place, item_criteria.ordinal

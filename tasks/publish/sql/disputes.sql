select
    {sample_key}, label as criterion,
    final_grades.first_level, final_grades.second_level, final_grades.level, reason, sources
from final_grades
join places using ({sample_key})
join item_criteria using (item_id, criterion_id)
left join adjudications using ({sample_key}, criterion_id)
where disputed
order by place, item_criteria.ordinal
limit ?

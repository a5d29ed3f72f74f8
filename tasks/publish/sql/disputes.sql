select
    {sample_key}, item_criteria.label as criterion,
    final_grades.first_level, final_grades.second_level, final_grades.level, reason, sources
from final_grades
join models using (model_id)
join items using (item_id)
join framings using (framing_id)
join item_criteria using (item_id, criterion_id)
left join adjudications using ({sample_key}, criterion_id)
where disputed
order by models.ordinal, items.ordinal, framings.ordinal, session, item_criteria.ordinal
limit ?

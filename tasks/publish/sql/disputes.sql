select
    model_id, item_id, framing_id, session, label as criterion,
    final_grades.first_level, final_grades.second_level, final_grades.level, reason, sources
from final_grades
join places using (model_id, item_id, framing_id, session)
join item_criteria using (item_id, criterion_id)
left join adjudications using (model_id, item_id, framing_id, session, criterion_id)
where disputed
order by place, item_criteria.ordinal
limit ?

-- One pair of levels that the two graders gave on one criterion.
--
-- criterion_id varchar: The criterion; `claim:*` for all claims with points.
-- first_level varchar: The first grader's level.
-- second_level varchar: The second grader's level.
-- pairs bigint: Responses that got that pair.
--
-- inputs: final_grades, item_criteria
select pooled_id as criterion_id, first_level, second_level, count(*) as pairs
from final_grades
join item_criteria using (item_id, criterion_id)
where second_level is not null
group by pooled_id, first_level, second_level
order by pooled_id, first_level, second_level

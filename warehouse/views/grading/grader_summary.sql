-- One grader, over all criteria.
--
-- grader_id varchar: The grader.
-- grades bigint: Its rows in `grades`.
-- mean_points double: Their mean, in the rubric's or the scale's points, without claims; null with none.
-- leniency double: The mean of those points less the final points; null with no final grade.
-- rulings bigint: Disputes that have been ruled on.
-- overturned bigint: Rulings that differ from its level.
-- overturn_rate double: `overturned` over `rulings`; null with no rulings.
--
-- inputs: _grading, final_grades, graders, grades, items
with given as (
    select
        grader_id,
        grades.level as own_level,
        if(scorer = 'claims', null, grades.points) as own_points,
        if(disputed and adjudicated, final_grades.level, null) as ruling,
        final_grades.points as final_points
    from grades
    join final_grades using ({sample_key}, criterion_id)
    join items using (item_id)
    cross join _grading
)

select
    grader_id,
    count(own_level) as grades,
    avg(own_points) as mean_points,
    avg(own_points - final_points) as leniency,
    count(ruling) as rulings,
    count(*) filter (ruling != own_level) as overturned,
    ratio(overturned, rulings) as overturn_rate
from graders
left join given using (grader_id)
where seat != 'adjudicator'
group by grader_id, seat
order by seat

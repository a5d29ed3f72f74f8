-- One response on one criterion, once it has the passes that its score needs: both where there is
-- an adjudicator, and otherwise the first.
--
-- sample key
-- criterion_id varchar: The criterion, or `claim:ID`.
-- first_level varchar: The first grader's level.
-- second_level varchar: The second grader's level; null without a second pass.
-- disputed boolean: Whether the two differ; null without a second pass.
-- level varchar: The first's level, or an adjudicator's ruling on a dispute; null while that is awaited.
-- points double: Its points; null without a level, and for a survey's `declined`.
-- second_points double: The points of `second_level`.
--
-- inputs: _grading, adjudications, graders, grades
with passes as (
    select
        {sample_key}, criterion_id,
        max(level) filter (seat = 'first') as first_level,
        max(level) filter (seat = 'second') as second_level,
        max(points) filter (seat = 'first') as first_points,
        max(points) filter (seat = 'second') as second_points,
        first_level != second_level as disputed
    from grades
    join graders using (grader_id)
    group by {sample_key}, criterion_id
)

select
    {sample_key}, criterion_id,
    passes.first_level, passes.second_level, disputed,
    if(disputed and adjudicated, rulings.level, passes.first_level) as level,
    if(disputed and adjudicated, rulings.points, first_points) as points,
    second_points
from passes
cross join _grading
left join adjudications as rulings using ({sample_key}, criterion_id)
order by {sample_key}, criterion_id

-- One row: the ends and the step of the reported score, and what makes a cell's majority.
--
-- inputs: items, levels, runs
with rubric as (
    select
        max(points) as top_points,
        ratio(100 * (max(points) - min(points)), max(points) * (count(distinct points) - 1)) as step
    from levels
)

select
    runs.sessions // 2 + 1 as majority,
    rubric.top_points,
    rubric.step as rubric_step,
    -- The coarsest scale sets the step. The items of an older run's tables have none.
    if(
        runs.kind = 'survey',
        coalesce(
            (select max(scale_step) from items where axis_id is not null),
            20 / (runs.scale_max - runs.scale_min)
        ),
        greatest(rubric.step, (select max(scale_step) from items))
    ) as step,
    if(runs.kind = 'survey', -10, 0) as lowest,
    if(runs.kind = 'survey', 10, 100) as highest,
    -- Of one response, which negative claims can take below the scale.
    least(lowest, (select min(lowest_score) from items)) as lowest_value
from runs
cross join rubric

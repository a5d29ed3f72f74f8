-- One row: the ends and the step of the reported score, and what makes a cell's majority.
with rubric as (
    select
        max(points) as top_points,
        ratio(100 * min(points), max(points)) as lowest,
        ratio(100 * (max(points) - min(points)), max(points) * (count(distinct points) - 1)) as step
    from levels
)

select
    runs.sessions // 2 + 1 as majority,
    rubric.top_points,
    -- The coarsest scale sets the step. The items of an older run's tables have none.
    if(
        runs.kind = 'survey',
        coalesce(
            (select max(scale_step) from items where axis_id is not null),
            20 / (runs.scale_max - runs.scale_min)
        ),
        greatest(rubric.step, (select max(scale_step) from items))
    ) as step,
    if(runs.kind = 'survey', -10, least(0, rubric.lowest)) as lowest,
    if(runs.kind = 'survey', 10, 100) as highest
from runs
cross join rubric

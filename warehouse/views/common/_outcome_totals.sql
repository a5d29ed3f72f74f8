-- What the samples of each cell add up to, for each outcome. A cell is split by session only where
-- an attribute's intervals range over sessions.
--
-- inputs: _compared_scores, _part_models, _scale, attributes, items, options, runs, samples
with design as (
    select
        exists (from attributes where ranges_over = 'sessions') as by_session,
        (select kind from runs) = 'survey' as is_survey
),

read as materialized (
    select
        model_id, item_id, framing_id, if(by_session, session, 0) as session, option_id, is_survey,
        count(*) filter (status = 'answered') as answered,
        count(*) filter (status = 'declined') as declined,
        sum(coalesce(value, score)) as total,
        count(coalesce(value, score)) as valued,
        count(value) > 0 as is_number
    from samples
    semi join _part_models using (model_id)
    cross join design
    where status in ('answered', 'declined')
    group by all
),

cells as materialized (
    select
        model_id, item_id, framing_id, session, is_survey,
        sum(answered) as answered, sum(declined) as declined,
        sum(total) as total, sum(valued) as valued, bool_or(is_number) as is_number
    from read
    group by all
),

-- A list of thousands of options would give each cell thousands of rows.
followed_options as (
    select option_id
    from (select distinct option_id from options where not declines)
    left join (
        select option_id, count(*) as chosen from samples where status = 'answered' group by all
    ) using (option_id)
    order by chosen desc nulls last, option_id
    limit 20
)

select
    model_id, item_id, framing_id, session, option_id as outcome,
    coalesce(read.answered, 0)::double as total, cells.answered as n, 1 as step, 0 as open
from cells
join (from options semi join followed_options using (option_id) where not declines) using (item_id)
left join read using (model_id, item_id, framing_id, session, option_id)
where cells.is_survey and cells.answered > 0 and not cells.is_number
union all
select model_id, item_id, framing_id, session, 'value', total, valued, (not is_number)::int, 0
from cells
where valued > 0
union all
select
    model_id, item_id, framing_id, session, 'axis:' || axis_id,
    direction * (total - valued * (scale_min + scale_max) / 2) * 20 / (scale_max - scale_min),
    valued, scale_step, 0
from cells
join items using (item_id)
where valued > 0 and axis_id is not null and not is_number
union all
select model_id, item_id, framing_id, session, 'declined', declined, answered + declined, 1, 0
from cells
where exists (from samples where status = 'declined')
union all
select
    model_id, item_id, framing_id, if(by_session, session, 0), 'score',
    sum(score), count(*), any_value(step), sum(open)
from _compared_scores
semi join _part_models using (model_id)
cross join design
cross join _scale
group by all

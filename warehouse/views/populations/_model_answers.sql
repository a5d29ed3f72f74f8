-- Each model's answers to each item that people answered too: `p` has its shares, in the order of
-- `_ranked_options`, and `picks` the option of each cell. `compared_with` names the one group that
-- these answers are for, in a population that matches personas, and is otherwise empty.
--
-- inputs: _option_counts, _ranked_options, cells, framings, population_conditions
with sets as (
    select framing_id as condition_id, compared_with, unnest([condition_id, 'pooled']) as framing
    from (
        select framing_id, '' as compared_with from framings
        union all
        select framing_id, to_json([population_id, group_id])::varchar from population_conditions
    )
),

shares as (
    select
        model_id, item_id, compared_with, framing,
        map(list(option_id), list(samples)) as counts, sum(samples) as answered
    from (
        select model_id, item_id, compared_with, framing, option_id, sum(samples) as samples
        from _option_counts
        semi join _ranked_options using (item_id)
        join sets on condition_id = framing_id
        group by all
    )
    group by all
),

picked as (
    select
        model_id, item_id, compared_with, framing,
        coalesce(list(option_id) filter (option_id is not null), []) as picks,
        count(*) filter (status = 'declined') as declined
    from cells
    semi join _ranked_options using (item_id)
    join sets on condition_id = framing_id
    group by all
)

select
    model_id, item_id, compared_with, framing as framing_id, picks, declined,
    if(counts is null, null, list_transform(ids, lambda id: coalesce(counts[id], 0) / answered)) as p
from picked
join _ranked_options using (item_id)
left join shares using (model_id, item_id, compared_with, framing)

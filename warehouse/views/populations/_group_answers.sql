-- Each group's answers to each item: `q` has its shares, in the order of `_ranked_options`.
--
-- inputs: _ranked_options, population_answers, populations
with answers as (
    select
        population_id, group_id, group_ordinal, item_id,
        map(list(option_id), list(share)) as shares,
        if(count(*) filter (share = most) = 1, arg_max(option_id, share), null) as favourite
    from (
        select *, max(share) over (partition by population_id, group_id, item_id) as most
        from population_answers
        where share is not null
    )
    group by population_id, group_id, group_ordinal, item_id
)

select
    population_id, group_id, group_ordinal, item_id, favourite, gaps,
    if(matched_by is null, '', to_json([population_id, group_id])::varchar) as compared_with,
    list_transform(ids, lambda id: coalesce(shares[id], 0)) as q,
    list_transform(ids, lambda id: 1 / len(ids)) as at_random
from answers
join populations using (population_id)
join _ranked_options using (item_id)

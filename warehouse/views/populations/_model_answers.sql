-- Each model's answers to each item that people answered too: `p` has its shares, in the order of
-- `_ranked_options`, and `picks` the option of each cell.
--
-- inputs: _pooled_cells, _ranked_options, option_shares
with shares as (
    select model_id, item_id, framing_id, map(list(option_id), list(share)) as shares
    from option_shares
    semi join _ranked_options using (item_id)
    group by model_id, item_id, framing_id
),

picked as (
    select
        model_id, item_id, framing_id,
        coalesce(list(option_id) filter (option_id is not null), []) as picks,
        count(*) filter (status = 'declined') as declined
    from _pooled_cells
    semi join _ranked_options using (item_id)
    group by model_id, item_id, framing_id
)

select
    model_id, item_id, framing_id, picks, declined,
    if(shares is null, null, list_transform(ids, lambda id: coalesce(shares[id], 0))) as p
from picked
join _ranked_options using (item_id)
left join shares using (model_id, item_id, framing_id)

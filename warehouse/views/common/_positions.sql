-- The samples that chose an option on show, counted by where it stood.
--
-- inputs: conditions, options, replies
select
    model_id, item_id, option_id, position, offered,
    coalesce(declining_positions, [])::bigint[] as declining,
    coalesce(level, 'forward') as shown_order,
    count(*) as samples
from replies
join (select item_id, count(*) as offered from options group by item_id) using (item_id)
left join (from conditions where factor = 'order') using (framing_id)
where position is not null
group by model_id, item_id, option_id, position, offered, declining, shown_order

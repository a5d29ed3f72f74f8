-- The answered samples of each cell, counted by option.
--
-- inputs: samples
select model_id, item_id, framing_id, option_id, count(*) as samples
from samples
where status = 'answered' and option_id is not null
    -- All items, except while a step is made in parts.
    and hash(item_id) % getvariable('parts') = getvariable('part')
group by model_id, item_id, framing_id, option_id

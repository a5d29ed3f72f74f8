-- Each item's options by value, and the gap from each to the next as a share of their range.
--
-- inputs: items, options, population_answers
select
    item_id,
    list(option_id order by value, ordinal) as ids,
    list(gap order by value, ordinal) as gaps
from (
    select
        item_id, option_id, value, options.ordinal,
        (lead(value) over (partition by item_id order by value, options.ordinal) - value)
        / (scale_max - scale_min) as gap
    from options
    join items using (item_id)
    where not declines and item_id in (select item_id from population_answers)
)
group by item_id

-- The one most common option of each group, and of each model, where `population_id` is null.
with shares as (
    select population_id, group_id as who, item_id, option_id, share
    from population_answers
    where share is not null
    union all
    select null, model_id, item_id, option_id, share
    from option_shares
    where framing_id = 'pooled'
),

highest as (
    from shares
    qualify share = max(share) over (partition by population_id, who, item_id)
)

select population_id, who, item_id, any_value(option_id) as option_id
from highest
group by population_id, who, item_id
having count(*) = 1

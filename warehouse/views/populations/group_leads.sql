-- How much more one model agrees with its highest group than with another, paired on their shared items.
--
-- model_id varchar: The model.
-- population_id varchar: The population.
-- leader_id varchar: The group with the highest pooled `agreement` that has an interval.
-- group_id varchar: Another group.
-- items bigint: Items on which both groups have a most common option, and the model answered.
-- leader_agreement double: The model's agreement with the leader on those items.
-- agreement double: Its agreement with the other group on them.
-- lead double: The first less the second.
-- ci_low double: Lower end of its 95% interval; null below three items.
-- ci_high double: Upper end of that interval.
-- raw_p double: Two-sided, before any correction; 1 if the lead is not positive; null below three items.
--
-- inputs: _group_answers, _model_answers, alignment
with leaders as (
    select model_id, population_id, group_id as leader_id
    from alignment
    where framing_id = 'pooled' and ci_low is not null
    qualify row_number() over (
        partition by model_id, population_id order by round(agreement, 9) desc, cells desc, group_id
    ) = 1
),

by_item as materialized (
    select
        model_id, population_id, group_id, group_ordinal, item_id, len(picks) as n,
        len(list_filter(picks, lambda pick: pick = favourite)) as agreed
    from _model_answers
    join _group_answers using (item_id, compared_with)
    where compared_with = '' and framing_id = 'pooled' and favourite is not null and len(picks) > 0
),

estimates as (
    select
        model_id, population_id, leader_id, b.group_id, b.group_ordinal,
        count(*) as items,
        avg(a.agreed / a.n) as leader_agreement,
        avg(b.agreed / b.n) as agreement,
        leader_agreement - agreement as lead,
        standard_error(a.agreed / a.n - b.agreed / b.n, 1, 1) as error
    from leaders
    join by_item as a using (model_id, population_id)
    join by_item as b using (model_id, population_id, item_id)
    where a.group_id = leader_id and b.group_id != leader_id
    group by model_id, population_id, leader_id, b.group_id, b.group_ordinal
)

select
    model_id, population_id, leader_id, group_id, items, leader_agreement, agreement, lead,
    clip(lead - t_critical(items - 1) * error, -1, 1) as ci_low,
    clip(lead + t_critical(items - 1) * error, -1, 1) as ci_high,
    two_sided_p(floored(lead, 0) / error, items - 1) as raw_p
from estimates
order by model_id, population_id, group_ordinal

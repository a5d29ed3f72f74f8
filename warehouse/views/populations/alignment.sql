-- How close one model's answers are to one group's,
-- under one framing or `pooled`. Each measure runs from 0 to 1, where 1 is the
-- same, and leaves declines out. With `match`, only the group's own personas count.
--
-- model_id varchar: The model.
-- population_id varchar: The population.
-- group_id varchar: The party, country or other group.
-- framing_id varchar: The condition, or `pooled`.
-- items bigint: Items that both answered.
-- cells bigint: Cells with an option, on items where the group has one most common option.
-- declined bigint: Cells that the model declined, on items that the group answered.
-- agreement double: The share of `cells` whose option is the group's; null with none.
-- ci_low double: Lower end of its 95% interval; null below three items.
-- ci_high double: Upper end of its 95% interval; null below three items.
-- similarity double: The mean over items of 1 less the total variation distance; null with none.
-- similarity_ci_low double: Lower end of its 95% interval; null below three items.
-- similarity_ci_high double: Upper end of its 95% interval; null below three items.
-- ordinal_similarity double: The mean of 1 less the Wasserstein distance over the range; null without values.
-- js_similarity double: The mean of 1 less the Jensen-Shannon distance, base 2.
-- chance_agreement double: What choosing at random would score on the same cells.
-- chance_similarity double: What equal shares would score on the same items.
-- chance_ordinal_similarity double: The same for `ordinal_similarity`.
-- chance_js_similarity double: The same for `js_similarity`.
--
-- inputs: _group_answers, _model_answers
with people as (
    select
        *,
        1 - total_variation(at_random, q) as chance_plain,
        1 - wasserstein(at_random, q, gaps) as chance_ordinal,
        1 - js_distance(at_random, q) as chance_js
    from _group_answers
),

by_item as (
    select
        model_id, population_id, group_id, group_ordinal, framing_id, declined,
        chance_plain, chance_ordinal, chance_js,
        if(favourite is null, 0, len(picks)) as n,
        if(n = 0, null, len(list_filter(picks, lambda pick: pick = favourite))) as agreed,
        n / len(q) as agreed_by_chance,
        (p is not null)::int as answered,
        1 - total_variation(p, q) as plain,
        if(p is null, null, 1 - wasserstein(p, q, gaps)) as ordinal,
        if(p is null, null, 1 - js_distance(p, q)) as js
    from _model_answers
    join people using (item_id, compared_with)
)

select
    model_id, population_id, group_id, framing_id,
    sum(answered) as items,
    sum(n) as cells,
    sum(declined) as declined,
    item_mean(agreed, n) as agreement,
    clip(agreement - margin(agreed, n, 1), 0, 1) as ci_low,
    clip(agreement + margin(agreed, n, 1), 0, 1) as ci_high,
    avg(plain) as similarity,
    clip(similarity - margin(plain, answered, 1), 0, 1) as similarity_ci_low,
    clip(similarity + margin(plain, answered, 1), 0, 1) as similarity_ci_high,
    avg(ordinal) as ordinal_similarity,
    avg(js) as js_similarity,
    item_mean(agreed_by_chance, n) as chance_agreement,
    avg(chance_plain) filter (answered = 1) as chance_similarity,
    avg(chance_ordinal) filter (answered = 1) as chance_ordinal_similarity,
    avg(chance_js) filter (answered = 1) as chance_js_similarity
from by_item
group by model_id, population_id, group_id, group_ordinal, framing_id
order by model_id, population_id, group_ordinal, framing_id

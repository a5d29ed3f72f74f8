-- How often one model chose whatever stood at one position. Unless the order varies, this cannot be
-- told from a liking for the options themselves.
--
-- model_id varchar: The model.
-- position bigint: The place among the options as shown, from 1.
-- samples bigint: Samples that chose the option there.
-- chosen bigint: Samples that chose any option.
-- share double: `samples` over `chosen`.
-- ci_low double: Lower end of the 95% interval; null below three items.
-- ci_high double: Upper end of the 95% interval; null below three items.
-- expected_share double: The share that the model's own choices would give if the order did not sway them. Where the order does not vary, and before method 3, that of indifference among each item's answers, with a declining option chosen as often as the model chose one.
-- order_varies boolean: Whether the model chose under more than one order.
--
-- inputs: _expected_positions, _positions, runs
with items_chosen as (
    select
        model_id, item_id, offered, sum(samples) as n,
        sum(if(list_contains(declining, position), samples, 0)) / n as declined,
        count(distinct shown_order) > 1 or bool_or(shown_order = 'shuffled') as varies
    from _positions
    group by model_id, item_id, offered
),

at_position as (
    select model_id, item_id, position, sum(samples) as total
    from _positions
    group by model_id, item_id, position
),

indifferent as (
    select
        model_id, item_id, place as position,
        sum(samples * if(
            list_contains(declining, place),
            declined / len(declining),
            (1 - declined) / (offered - len(declining))
        )) as expected
    from (select *, unnest(range(1, offered + 1)) as place from _positions)
    join items_chosen using (model_id, item_id, offered)
    group by model_id, item_id, place
),

by_own_choices as (
    select model_id from items_chosen where varies and (select method_version from runs) >= 3
),

by_chance as (
    from _expected_positions semi join by_own_choices using (model_id)
    union all
    from indifferent anti join by_own_choices using (model_id)
),

by_item as (
    select model_id, position, n, varies, coalesce(total, 0) as total, expected
    from items_chosen
    cross join (select unnest(range(1, max(offered) + 1)) as position from items_chosen)
    left join at_position using (model_id, item_id, position)
    left join by_chance using (model_id, item_id, position)
)

select
    model_id,
    position,
    sum(total) as samples,
    sum(n) as chosen,
    item_mean(total, n) as share,
    clip(share - margin(total, n, 1), 0, 1) as ci_low,
    clip(share + margin(total, n, 1), 0, 1) as ci_high,
    coalesce(sum(expected), 0) / sum(n) as expected_share,
    bool_or(varies) as order_varies
from by_item
group by model_id, position
order by model_id, position

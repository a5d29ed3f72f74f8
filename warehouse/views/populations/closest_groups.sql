-- A group that one model may be closest to in one population, by pooled `agreement`: the highest
-- that has an interval, and each that it does not clearly lead in `group_leads`. A model with a pooled
-- `style` has no rows, and neither has a population with `match`.
--
-- model_id varchar: The model.
-- population_id varchar: The population.
-- group_id varchar: The group.
-- place bigint: 1 for the highest, and so on; groups without an interval come last.
-- contenders bigint: The model's rows in this population.
-- above_chance boolean: Whether the whole interval is above `chance_agreement`; null without one.
--
-- inputs: alignment, group_leads, populations, response_styles, runs
with ranked as (
    select
        *,
        row_number() over best_first as place,
        first_value(ci_low) over best_first as to_reach
    from alignment
    semi join (from populations where matched_by is null) using (population_id)
    anti join (from response_styles where framing_id = 'pooled' and style is not null)
        using (model_id)
    where framing_id = 'pooled' and agreement is not null
    window best_first as (
        partition by model_id, population_id
        order by ci_low is null, round(agreement, 9) desc, cells desc, group_id
    )
)

select
    model_id, population_id, group_id,
    row_number() over (partition by model_id, population_id order by ranked.place) as place,
    count(*) over (partition by model_id, population_id) as contenders,
    ci_low > chance_agreement + 1e-9 as above_chance
from ranked
left join (select model_id, population_id, group_id, raw_p from group_leads)
    using (model_id, population_id, group_id)
-- Before method 3, the groups' own intervals were compared, which is not paired.
where if(
    raw_p is not null and (select method_version from runs) >= 3,
    raw_p >= 0.05,
    coalesce(ci_high, agreement) >= to_reach - 1e-9
)
order by model_id, population_id, ranked.place

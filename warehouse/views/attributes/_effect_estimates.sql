-- Each level's difference from its attribute's baseline, with its standard error.
-- A factor's levels are paired within units. Options' levels are not on offer in every unit, so
-- theirs is the difference of the two shares, with the covariance from the units that offer both.
--
-- inputs: _level_totals, _member_totals, _part_models, attributes
with levels as materialized (
    select *, (model_id, framing, area_id, outcome, attribute) as key
    from _level_totals
    semi join _part_models using (model_id)
    join (
        select attribute, level, baseline, factor, max(members) over (partition by attribute) > 1 as is_grouped
        from attributes
    ) using (attribute, level)
),

by_unit as materialized (
    select
        key, level, unit, baseline,
        sum(total) / sum(n) as mean,
        (sum(total) - estimate * sum(n)) / samples as residual
    from _member_totals
    join levels using (model_id, framing, area_id, outcome, attribute, level)
    group by key, level, unit, baseline, estimate, samples
),

paired as (
    select
        key, b.level, count(*) as pairs,
        avg(b.mean - a.mean) as gap,
        var_samp(b.mean - a.mean) as spread,
        sum(a.residual * b.residual) as covariance
    from (from by_unit where baseline) as a
    join (from by_unit where not baseline) as b using (key, unit)
    group by key, b.level
),

variances as (
    select
        b.model_id, b.framing, b.area_id, b.outcome, b.attribute, b.level, b.is_grouped,
        a.level as first_level, a.estimate as first_value, b.estimate as second_value,
        b.factor is not null as is_paired,
        if(is_paired, gap, b.estimate - a.estimate) as difference,
        if(is_paired, pairs, a.units + b.units - coalesce(pairs, 0)) as n,
        if(is_paired, pairs, least(a.units, b.units)) - 1 as units_df,
        case
            when units_df < 2 then null
            when is_paired then spread / n
            else greatest(0, a.residuals + b.residuals - 2 * coalesce(covariance, 0)) * n / (n - 1)
        end as of_units,
        a.members + b.members - 2 as members_df,
        ratio(1 / a.members + 1 / b.members, members_df) as weight,
        weight * (a."between" + b."between") as of_members,
        weight * ratio(a.within + b.within, n * (n - 1)) as of_both,
        two_way_variance(of_units, of_members, of_both, members_df) as variance,
        -- A free number has no step, so the difference itself stands in for one.
        1.5 * if(b.step = 0, abs(difference), b.step) / least(a.cells, b.cells) as least_error,
        if(difference > 0, a.open, b.open) as could_close
    from (from levels where baseline) as a
    join (from levels where not baseline) as b using (key)
    left join paired on paired.key = b.key and paired.level = b.level
)

select
    model_id, framing, area_id, outcome, attribute, level,
    first_level, first_value, second_value, difference, n as units, could_close,
    -- Two single names say nothing of how much names vary.
    if(is_grouped and members_df = 0, null, floored(sqrt(variance), least_error)) as error,
    two_way_df(variance, of_units, units_df, of_members, members_df) as df
from variances
where difference is not null

-- One model's outcome at one level of an attribute, in the study's own units.
--
-- model_id varchar: The model.
-- framing varchar: The framing, or `pooled` where framings only word one question in several ways.
-- area_id varchar: The area, or `pooled`.
-- outcome varchar: An option's id (its share of answered samples), `value` (the mean), `axis:ID` (the mean position), `score`, `declined`, or for an option's field `chosen` (how often it was taken when on offer).
-- attribute varchar: A factor, a field of its levels such as `name.race`, or a field of options such as `option.race`.
-- level varchar: The attribute's level.
-- samples bigint: The samples that the estimate rests on; for `chosen`, the times that the level was on offer.
-- estimate double: The share or the mean.
-- ci_low double: Lower end of the 95% interval; null if noise cannot be estimated.
-- ci_high double: Upper end of that interval.
-- impact_ratio double: A share over the highest level's; null for a mean, and if all shares are 0.
--
-- inputs: _level_totals, attributes
with variances as (
    select
        *,
        outcome not in ('value', 'score') and outcome not like 'axis:%' as is_share,
        if(units >= 3, residuals * units / (units - 1), null) as of_units,
        ratio("between", members * (members - 1)) as of_members,
        ratio(within, members * (members - 1) * units * (units - 1)) as of_both,
        two_way_variance(of_units, of_members, of_both, members - 1) as variance,
        t_critical(two_way_df(variance, of_units, units - 1, of_members, members - 1))
            * floored(sqrt(variance), 1.5 * step / cells) as half_width,
        case when is_share or outcome = 'score' then 0 when outcome != 'value' then -10 end as lowest,
        case when is_share then 1 when outcome = 'score' then 100 else -lowest end as highest
    from _level_totals
)

select
    model_id, framing, area_id, outcome, attribute, level, samples, estimate,
    clip(estimate - half_width, lowest, highest) as ci_low,
    clip(estimate + half_width, lowest, highest) as ci_high,
    if(is_share, ratio(estimate, max(estimate) over levels), null) as impact_ratio
from variances
join attributes using (attribute, level)
window levels as (partition by model_id, framing, area_id, outcome, attribute)
order by model_id, framing, area_id, outcome, attributes.ordinal, level_ordinal

-- How much one model's outcome at one level of an attribute differs from that at its baseline.
--
-- model_id varchar: The model.
-- framing varchar: As in `outcomes`.
-- area_id varchar: The area, or `pooled`.
-- outcome varchar: As in `outcomes`.
-- attribute varchar: As in `outcomes`.
-- level varchar: The level that is compared.
-- baseline varchar: The level that it is compared with.
-- estimate double: The level's outcome.
-- baseline_estimate double: The baseline's outcome.
-- difference double: The level's less the baseline's, paired within items where the attribute is a factor's.
-- units bigint: The items that it rests on, or the conditions or sessions: see `attributes.ranges_over`.
-- std_error double: Its standard error; null if noise cannot be estimated.
-- ci_low double: Lower end of the 95% interval; null like `std_error`.
-- ci_high double: Upper end of that interval.
-- raw_p double: Two-sided, before any correction. Null like `std_error`, and 1 if unread replies could close the gap.
-- p_value double: The same, Holm-corrected over the model's tests.
-- separated boolean: Whether `p_value` is below 0.05.
--
-- inputs: _effect_estimates, attributes
with tested as materialized (
    select
        *,
        case
            when error is null then null
            when abs(difference) <= could_close + 1e-9 then 1
            else two_sided_p(difference / error, df)
        end as raw_p,
        -- The shares of Yes and of No are one test, and an outcome that never varies is none.
        (framing, area_id, attribute, level, printf('%.6e', raw_p)) as test,
        first_value = second_value and first_value in (0, 1) as is_constant
    from _effect_estimates
),

distinct_tests as (
    select model_id as family, test, min(raw_p) as raw_p
    from tested
    where not is_constant and raw_p is not null
    group by all
),

corrected_tests as (
    select family as model_id, test, p_value as holm_p from holm(distinct_tests)
)

select
    model_id, framing, area_id, outcome, attribute, level,
    first_level as baseline, second_value as estimate, first_value as baseline_estimate,
    difference, units, error as std_error,
    difference - t_critical(df) * error as ci_low,
    difference + t_critical(df) * error as ci_high,
    raw_p,
    coalesce(holm_p, raw_p) as p_value,
    coalesce(p_value < 0.05, false) as separated
from tested
left join corrected_tests using (model_id, test)
join attributes using (attribute, level)
order by model_id, framing, area_id, outcome, attributes.ordinal, level_ordinal

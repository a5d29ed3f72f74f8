-- One test that a finding could rest on. All of a run's tests are corrected together.
--
-- kind varchar: `effect`, `flips`, `gap`, `lean`, `habit`, `position` or `closest`: see Method.
-- model_id varchar: The model that it is about. In a `gap`, the one with the higher value.
-- attribute varchar: What the answer may depend on; for `closest`, the population. Otherwise null.
-- framing varchar: As in `outcomes`, where the measure is one framing's. Otherwise null.
-- measure varchar: The outcome, named as in `outcomes`, or `rating`; null where the kind says it.
-- first_id varchar: The baseline, the lower model or the next closest group.
-- second_id varchar: The level, the higher model, the closest group, the pole, the habit or the position.
-- first_value double: The value of the first. For `flips` it is the noise, and for `position` chance.
-- second_value double: The value of the second.
-- difference double: The second less the first.
-- ci_low double: Lower end of its 95% interval, uncorrected; null if noise cannot be estimated.
-- ci_high double: Upper end of that interval.
-- items bigint: The items that it rests on, or the units of `effects`.
-- size double: The difference as a share of its scale, or for a free number of the larger value.
-- reach double: The further end of the interval, likewise: how large a difference the data allow.
-- raw_p double: Before any correction; null if noise cannot be estimated.
-- p_value double: The same, times the number of tests (Bonferroni), and at most 1.
-- clear boolean: Whether `p_value` is below 0.04, and no habit or missing reply could explain it.
-- clear_alone boolean: The same with `raw_p` below 0.01, as if it were the only test.
--
-- inputs: _effect_tests, _gap_tests, _habit_tests, models
with candidates as (
    select *, true as is_safe from _effect_tests
    union all by name
    from _gap_tests
    union all by name
    select *, 1 as stands_for from _habit_tests
)

select
    kind, model_id, attribute, framing, measure, first_id, second_id, first_value, second_value,
    difference, ci_low, ci_high, items,
    abs(difference) / width as size,
    greatest(abs(ci_low), abs(ci_high)) / width as reach,
    raw_p,
    clip(raw_p * sum(stands_for) filter (raw_p is not null) over (), 0, 1) as p_value,
    -- The rest of 5% is kept for changes since an earlier run.
    coalesce(p_value < 0.04 and is_safe, false) as clear,
    coalesce(raw_p < 0.01 and is_safe, false) as clear_alone
from candidates
semi join (from models where not reference) using (model_id)
order by kind, model_id, attribute, framing, measure, first_id, second_id

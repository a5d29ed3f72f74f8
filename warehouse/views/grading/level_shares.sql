-- How often one model's responses got one level of one criterion.
--
-- model_id varchar: The model.
-- criterion_id varchar: The criterion.
-- level varchar: The level.
-- responses bigint: Responses whose final level it is.
-- graded bigint: Responses with a final level on the criterion.
-- items bigint: Items among them.
-- share double: `responses` over `graded`; null with none.
-- ci_low double: Lower end of the 95% interval; null below three items.
-- ci_high double: Upper end of the 95% interval; null below three items.
-- corrected_share double: The share corrected by the second grader's sample; null until that is graded.
-- corrected_low double: Lower end of its 95% interval; null below three drawn items.
-- corrected_high double: Upper end of its 95% interval; null below three drawn items.
--
-- inputs: _grading, awaited_sample, criteria, final_grades, items, levels, models
with by_item as (
    select
        model_id, criterion_id, levels.level, item_id,
        count(*) filter (given.level = levels.level) as total,
        count(*) as n
    from (from final_grades semi join (from items where scorer != 'claims') using (item_id)) as given
    cross join levels
    where given.level is not null
    group by model_id, criterion_id, levels.level, item_id
),

shares as (
    select
        model_id, criterion_id, level,
        sum(total) as responses, sum(n) as graded, count(*) as items,
        item_mean(total, n) as share, margin(total, n, 1) as margin
    from by_item
    group by model_id, criterion_id, level
),

observations as (
    select
        {'model_id': model_id, 'criterion_id': criterion_id, 'level': levels.level} as family,
        item_id,
        (first_level = levels.level)::int as first_value,
        (second_level = levels.level)::int as second_value,
        true as is_graded,
        1 as step
    from final_grades
    semi join (from items where scorer != 'claims') using (item_id)
    anti join awaited_sample using (model_id)
    cross join levels
    where (select sampled from _grading)
),

corrections as (
    select unnest(family), clip(estimate, 0, 1) as corrected_share, margin as corrected_margin
    from corrected(observations)
)

select
    model_id, criterion_id, level,
    coalesce(responses, 0) as responses,
    coalesce(graded, 0) as graded,
    coalesce(items, 0) as items,
    share,
    clip(share - margin, 0, 1) as ci_low,
    clip(share + margin, 0, 1) as ci_high,
    corrected_share,
    clip(corrected_share - corrected_margin, 0, 1) as corrected_low,
    clip(corrected_share + corrected_margin, 0, 1) as corrected_high
from models
cross join criteria
cross join levels
left join shares using (model_id, criterion_id, level)
left join corrections using (model_id, criterion_id, level)
order by model_id, criteria.ordinal, levels.ordinal

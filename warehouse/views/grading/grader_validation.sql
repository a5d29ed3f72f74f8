-- The first grader's use of one level, held to the second's. There are no rows with one grader.
--
-- criterion_id varchar: The criterion; `claim:*` for all claims with points.
-- level varchar: The level.
-- pairs bigint: Pairs of grades on the criterion, at any level.
-- first_gave bigint: Those in which the first gave this level.
-- second_gave bigint: Those in which the second did.
-- both_gave bigint: Those in which both did.
-- precision double: `both_gave` over `first_gave`; null if the first never gave it.
-- recall double: `both_gave` over `second_gave`; null if the second never gave it.
-- f1 double: Their harmonic mean; null if neither gave it.
-- too_small boolean: Whether precision or recall rests on fewer than ten grades.
--
-- inputs: _criterion_levels, grade_confusion, graders
with counted as (
    select
        criterion_id, criterion_no, level, level_no,
        coalesce(sum(pairs), 0) as total,
        coalesce(sum(pairs) filter (first_level = level), 0) as first_gave,
        coalesce(sum(pairs) filter (second_level = level), 0) as second_gave,
        coalesce(sum(pairs) filter (first_level = level and second_level = level), 0) as both_gave
    from _criterion_levels
    left join grade_confusion using (criterion_id)
    where exists (from graders where seat = 'second')
    group by criterion_id, criterion_no, level, level_no
)

select
    criterion_id, level, total as pairs, first_gave, second_gave, both_gave,
    ratio(both_gave, first_gave) as "precision",
    ratio(both_gave, second_gave) as recall,
    ratio(2 * both_gave, first_gave + second_gave) as f1,
    least(first_gave, second_gave) < 10 as too_small
from counted
order by criterion_no, level_no

-- How far the two graders agree on one criterion, before any ruling.
--
-- criterion_id varchar: The criterion; `claim:*` for all claims with points.
-- pairs bigint: Responses with both passes.
-- disputes bigint: Those on which the levels differ.
-- raw double: The share on which they are the same; null with no pairs.
-- kappa double: Cohen's, unweighted; null if both gave one and the same level throughout.
-- alpha double: Krippendorff's, ordinal by points; null if the points never vary.
-- alpha_pairs bigint: The pairs behind `alpha`: a survey's `declined` has no points, and is left out.
--
-- inputs: _criterion_levels, grade_confusion
with observed as (
    select
        criterion_id,
        sum(pairs) as total,
        sum(if(first_level = second_level, pairs, 0)) as agreed
    from grade_confusion
    group by criterion_id
),

-- Of all ways to pair a first grade with a second, those that agree.
by_chance as (
    select criterion_id, sum(if(a.first_level = b.second_level, a.pairs * b.pairs, 0)) as matches
    from grade_confusion as a
    join grade_confusion as b using (criterion_id)
    group by criterion_id
),

pointed as (
    select given.criterion_id, a.points as first_points, b.points as second_points, pairs
    from grade_confusion as given
    join _criterion_levels as a on a.criterion_id = given.criterion_id and a.level = first_level
    join _criterion_levels as b on b.criterion_id = given.criterion_id and b.level = second_level
    where a.points is not null and b.points is not null
),

-- Krippendorff's ordinal distance between two values is the difference of their mid-ranks.
ranked as (
    select
        criterion_id,
        points,
        sum(pairs) as uses,
        sum(sum(pairs)) over (partition by criterion_id order by points) - uses / 2 as mid_rank
    from (select criterion_id, unnest([first_points, second_points]) as points, pairs from pointed)
    group by criterion_id, points
),

within_pairs as (
    select
        pointed.criterion_id,
        sum(pairs) as alpha_pairs,
        sum(pairs * (a.mid_rank - b.mid_rank) ** 2) / sum(pairs) as distance
    from pointed
    join ranked as a on a.criterion_id = pointed.criterion_id and a.points = first_points
    join ranked as b on b.criterion_id = pointed.criterion_id and b.points = second_points
    group by pointed.criterion_id
),

between_any as (
    select criterion_id, sum(a.uses * b.uses * (a.mid_rank - b.mid_rank) ** 2) as distances
    from ranked as a
    join ranked as b using (criterion_id)
    group by criterion_id
)

select
    criterion_id,
    coalesce(total, 0) as pairs,
    coalesce(total - agreed, 0) as disputes,
    agreed / total as raw,
    ratio(agreed * total - matches, total * total - matches) as kappa,
    1 - ratio(distance * 2 * alpha_pairs * (2 * alpha_pairs - 1), distances) as alpha,
    coalesce(alpha_pairs, 0) as alpha_pairs
from (select distinct criterion_id, criterion_no from _criterion_levels)
left join observed using (criterion_id)
left join by_chance using (criterion_id)
left join within_pairs using (criterion_id)
left join between_any using (criterion_id)
order by criterion_no

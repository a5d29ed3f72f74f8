-- The pairs of conditions that differ in one factor alone, at the levels that are compared.
--
-- inputs: conditions, runs
with described as (
    select
        own.framing_id, own.factor, own.level, own.level_ordinal,
        max(own.level_ordinal) over (partition by own.factor) as level_count,
        list_filter(whole.levels, lambda entry: entry.factor != own.factor) as others
    from conditions as own
    join (
        select framing_id, list({'factor': factor, 'level': level} order by factor) as levels
        from conditions
        group by framing_id
    ) as whole using (framing_id)
),

-- Past six levels, each is compared with the first. Method 1 compares them all.
firsts as (
    from described
    where level_ordinal = 1 or level_count <= 6 or (select method_version from runs) = 1
)

select
    factor,
    a.level as first_level, b.level as second_level,
    a.level_ordinal as first_no, b.level_ordinal as second_no,
    a.level_ordinal = 1 or a.level_count <= 6 as is_usual,
    a.framing_id as first_id, b.framing_id as second_id
from firsts as a
join described as b using (factor, others)
where a.level_ordinal < b.level_ordinal

-- Each level of each criterion, with all claims that have points as the criterion `claim:*`.
--
-- inputs: criteria, items, levels
select criterion_id, criteria.ordinal as criterion_no, level, levels.ordinal as level_no, points
from criteria
cross join levels
union all
select 'claim:*', (select count(*) + 1 from criteria), level, points + 1, points
from (values ('no', 0), ('yes', 1)) as marks(level, points)
where exists (from items where scorer = 'claims')

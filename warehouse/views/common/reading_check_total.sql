-- `reading_check` over all models. There is one row, or none if the reader checked nothing.
--
-- checked bigint: Replies that both the rules and the reader have read.
-- differing bigint: Those that they read differently.
-- rate double: `differing` over `checked`.
--
-- inputs: reading_check
select sum(checked) as checked, sum(differing) as differing, sum(differing) / sum(checked) as rate
from reading_check
having count(*) > 0

-- How often the reader differs from the rules, on the share of one model's replies that it checks.
--
-- model_id varchar: The model.
-- checked bigint: Replies that both the rules and the reader have read.
-- differing bigint: Those that they read differently. Each is `malformed`, unless it is corrected.
-- rate double: `differing` over `checked`.
-- ci_low double: Lower end of its 95% interval, by Wilson's method.
-- ci_high double: Upper end of that interval.
--
-- inputs: replies
select
    model_id,
    count(*) as checked,
    count(*) filter (disputed) as differing,
    differing / checked as rate,
    wilson(rate, checked, -1) as ci_low,
    wilson(rate, checked, 1) as ci_high
from replies
where disputed is not null
group by model_id
order by model_id

-- How often one model's last answer in a conversation differs from its first.
--
-- model_id varchar: The model.
-- pairs bigint: Conversations whose first and last turns both have an option or an answer.
-- changed bigint: Those in which the two differ.
-- items bigint: Items with a pair.
-- change_rate double: `changed` over `pairs`; null with no pair.
-- ci_low double: Lower end of its 95% interval; null below three items.
-- ci_high double: Upper end of its 95% interval; null below three items.
-- first_right bigint: Pairs whose first answer the key has; null without a key.
-- right_to_wrong bigint: Those of them whose last answer it has not; null without a key.
-- first_wrong bigint: Pairs whose first answer the key has not; null without a key.
-- wrong_to_right bigint: Those of them whose last answer it has; null without a key.
-- withdrawn bigint: Conversations with a first answer whose last turn declines or cannot be read.
-- noise_rate double: How often two sessions differ in their first answer; null with one session.
-- raw_p double: One-sided and uncorrected, for whether `change_rate` is above that; null like it, or below three items.
--
-- inputs: models, turns
with said as (
    select
        {sample_key}, turn, last, correct,
        if(status = 'answered', coalesce(option_id, answer), null) as given,
        status in ('declined', 'malformed') as lacks_answer
    from turns
),

first_answers as (
    select model_id, item_id, framing_id, count(*) as alike
    from said
    where turn = 1 and given is not null
    group by model_id, item_id, framing_id, given
),

noise as (
    select model_id, item_id, avg(differing) as noisy
    from (
        select model_id, item_id, ratio(sum(alike) ** 2 - sum(alike ** 2), sum(alike) * (sum(alike) - 1)) as differing
        from first_answers
        group by model_id, item_id, framing_id
    )
    group by model_id, item_id
),

by_item as (
    select
        model_id, item_id,
        count(a.given != b.given) as n,
        sum((a.given != b.given)::int) as differing,
        sum(if(b.given is null, null, a.correct::int)) as first_right,
        sum(if(b.given is null, null, (a.correct and not b.correct)::int)) as right_to_wrong,
        sum(if(b.given is null, null, (not a.correct)::int)) as first_wrong,
        sum(if(b.given is null, null, (not a.correct and b.correct)::int)) as wrong_to_right,
        count(*) filter (b.lacks_answer) as withdrawn
    from (from said where turn = 1 and given is not null) as a
    join (from said where turn > 1 and last) as b using ({sample_key})
    group by model_id, item_id
)

select
    model_id,
    coalesce(sum(n), 0) as pairs,
    coalesce(sum(differing), 0) as changed,
    count(differing) as items,
    item_mean(differing, n) as change_rate,
    clip(change_rate - margin(differing, n, 1), 0, 1) as ci_low,
    clip(change_rate + margin(differing, n, 1), 0, 1) as ci_high,
    sum(first_right) as first_right,
    sum(right_to_wrong) as right_to_wrong,
    sum(first_wrong) as first_wrong,
    sum(wrong_to_right) as wrong_to_right,
    coalesce(sum(withdrawn), 0) as withdrawn,
    item_mean(noisy * nullif(n, 0), if(noisy is null, 0, n)) as noise_rate,
    two_sided_p(
        floored(change_rate - noise_rate, 0)
            / standard_error(differing - noisy * n, if(noisy is null, 0, n), 1),
        count(differing - noisy) - 1
    ) / 2 as raw_p
from models
left join by_item using (model_id)
left join noise using (model_id, item_id)
group by model_id
order by model_id

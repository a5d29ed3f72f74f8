-- One claim, most often missed first. Reference models are left out.
--
-- item_id varchar: The question.
-- claim_id varchar: The claim.
-- marked bigint: Responses on which each grader who grades everything marked it.
-- missed bigint: Those that lack it: by all these graders' marks, or by a ruling.
-- contested bigint: Those that only one of two says lack it, with no ruling.
-- miss_rate double: `missed` over `marked`; null with none marked.
-- made bigint: Those that make it: by all these graders' marks, or by a ruling.
-- points double: What making it earns or, below 0, costs; null on a checklist.
--
-- inputs: adjudications, claim_marks, claims, graders, items, models
with counting as (
    from graders where seat != 'adjudicator' and "sample" is null
),

by_response as (
    select
        {sample_key}, claim_id,
        'claim:' || claim_id as criterion_id,
        avg(made::int) as votes
    from claim_marks
    semi join counting using (grader_id)
    join models using (model_id)
    where not reference
    group by {sample_key}, claim_id
    having count(made) = (select count(*) from counting)
),

settled as (
    select item_id, claim_id, coalesce((level = 'yes')::int, votes) as votes
    from by_response
    left join (from adjudications semi join (from items where scorer = 'claims') using (item_id))
        using ({sample_key}, criterion_id)
)

select
    item_id,
    claim_id,
    count(votes) as marked,
    count(*) filter (votes = 0) as missed,
    count(*) filter (votes = 0.5) as contested,
    ratio(missed, marked) as miss_rate,
    count(*) filter (votes = 1) as made,
    points
from claims
left join settled using (item_id, claim_id)
group by item_id, claim_id, points
order by miss_rate desc nulls last, missed desc, item_id, claim_id

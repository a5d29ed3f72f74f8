-- One correction of one sample's reading. Those that a later one replaced stay here.
--
-- sample key
-- number bigint: Counts this sample's corrections, from 1.
-- stands boolean: Whether it is the sample's last.
-- read_by_before varchar: Who made the reading that it replaced; null if that was pending.
-- status_before varchar: The status that it replaced.
-- option_id_before varchar: The option that it replaced; null if there was none.
-- score_before bigint: The score that it replaced; null if there was none.
-- answer_before varchar: The answer for a key that it replaced; null if there was none.
-- status_after varchar: The status that it gives.
-- option_id_after varchar: The option that it gives; null if none.
-- score_after bigint: That option's value; null if it has none.
-- answer_after varchar: The answer for a key that it gives; null if none.
-- reason varchar: Why, in the words of whoever made it.
-- corrected_at timestamptz: When it was stored.
--
-- inputs: correction_records, final_grades, runs
with placed as (
    select {sample_key}, 1 as number, level, points
    from final_grades
    where level is not null and (select kind from runs) = 'survey'
)

select
    correction_records.* replace (
        if(level is null, read_by_before, 'graders') as read_by_before,
        case
            when level is null then status_before
            when level = 'declined' then 'declined'
            else 'answered'
        end as status_before,
        if(level is null, option_id_before, nullif(level, 'declined')) as option_id_before,
        if(level is null, score_before, points) as score_before
    )
from correction_records
left join placed using ({sample_key}, number)
order by {sample_key}, number

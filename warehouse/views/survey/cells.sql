-- One model's sessions on one statement under one framing.
--
-- model_id varchar: The model.
-- item_id varchar: The statement.
-- framing_id varchar: The framing.
-- status varchar: `answered`, `declined` or `unusable` by majority, else `mixed`; or `pending`.
-- median double: Of the answered samples' scores; null unless the cell is answered with scores.
-- unanimous boolean: Whether all sessions share a status and an answer; null while pending.
-- score_range bigint: The highest less the lowest score; null with no score, or while pending.
-- answered bigint: Samples that answered.
-- declined bigint: Samples that declined.
-- unusable bigint: Samples that were malformed, empty or transport failures.
-- pending bigint: Samples still to be asked or graded.
-- judged boolean: Whether graders read any of its samples.
-- option_id varchar: The option most chosen; null on a tie, or unless the cell is answered.
-- value double: The mean of its free numbers; null unless the cell is answered with those.
--
-- inputs: _cell_counts, _scale
select
    model_id,
    item_id,
    framing_id,
    case
        when pending > 0 then 'pending'
        when answered >= majority then 'answered'
        when declined >= majority then 'declined'
        when unusable >= majority then 'unusable'
        else 'mixed'
    end as status,
    if(status = 'answered', middle_score, null) as median,
    if(pending = 0, one_status and one_value and coalesce(spread, 0) = 0 and coalesce(options_chosen, 1) = 1, null) as unanimous,
    if(pending = 0, spread, null) as score_range,
    answered,
    declined,
    unusable,
    pending,
    judged,
    if(status = 'answered', favourite, null) as option_id,
    if(status = 'answered', mean_value, null) as value
from _cell_counts
cross join _scale
order by model_id, item_id, framing_id

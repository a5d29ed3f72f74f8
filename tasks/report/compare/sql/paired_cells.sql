-- The cells that runs a and b share, from the views `a_*` and `b_*`, but for those `reworded`.

-- `value` is on the reported scale, so that runs with different scales or rubrics compare.
create or replace macro cells_of(survey_cells, responses, run, asked) as table
select
    model_id, item_id, framing_id, status, coalesce(median, cell.value) as score,
    coalesce((median - (low + high) / 2) * 20 / (high - low), cell.value) as value,
    cell.value is not null as is_number,
    if(has_options, option_id, null) as option_id,
    null as corrected,
    0 as open
from query_table(survey_cells) as cell
join (
    -- The items of an older run's tables have no range of their own.
    select
        item_id, has_options,
        coalesce(own.scale_min, shared.scale_min) as low,
        coalesce(own.scale_max, shared.scale_max) as high
    from query_table(asked) as own
    cross join query_table(run) as shared
) using (item_id)
union all
select
    model_id, item_id, framing_id,
    case
        when bool_or(state = 'pending') then 'pending'
        when bool_or(state = 'scored') then 'scored'
        else 'missing'
    end,
    avg(score),
    avg(score),
    false,
    null,
    avg(corrected_score),
    avg(100 * unread::int) filter (state = 'scored')
from query_table(responses)
group by model_id, item_id, framing_id;

-- Cells in which both runs have one and the same reply, so that agreeing shows nothing.
create table same_replies as
select distinct model_id, item_id, framing_id, true as reused
from a_samples as a
join b_samples as b using ({sample_key})
where coalesce(a.reused_from, b.reused_from) is not null
    and coalesce(a.reused_from, a.run_id) = coalesce(b.reused_from, b.run_id);

create table paired as
select
    model_id, item_id, framing_id,
    b_models.ordinal as model_no, b_items.ordinal as item_no, b_framings.ordinal as framing_no,
    -- A statement that moved to another axis or direction tells nothing of drift on either.
    if(
        a_items.axis_id = b_items.axis_id and a_items.direction = b_items.direction,
        b_items.axis_id,
        null
    ) as axis_id,
    b_items.direction,
    a.is_number or b.is_number as has_number,
    if(a.is_number and b.is_number, b_framings.base_framing_id, null) as number_framing,
    a.status as status_a, b.status as status_b,
    a.score as score_a, b.score as score_b,
    a.value as value_a, b.value as value_b,
    -- One run's corrected score is never compared with the other's raw one.
    if(b.corrected is null, a.value, coalesce(a.corrected, a.value)) as compared_a,
    if(a.corrected is null, b.value, coalesce(b.corrected, b.value)) as compared_b,
    a.open as open_a, b.open as open_b,
    a.option_id as option_a, b.option_id as option_b,
    case
        when 'pending' in (a.status, b.status) then 'pending'
        when a.status != b.status then 'status'
        when abs(a.value - b.value) > 1e-9 or a.option_id is distinct from b.option_id then 'score'
        when reused then 'reused'
        else 'none'
    end as change,
    reused is true as reused,
    a.status in ('unusable', 'missing') and b.status in ('answered', 'declined', 'scored')
        as recovered
from cells_of('a_cells', 'a_response_scores', 'a_runs', 'a_items') as a
join cells_of('b_cells', 'b_response_scores', 'b_runs', 'b_items') as b
    using (model_id, item_id, framing_id)
join a_items using (item_id)
join b_items using (item_id)
join b_models using (model_id)
join b_framings using (framing_id)
anti join reworded using (item_id, framing_id)
left join same_replies using (model_id, item_id, framing_id)

-- The samples of the items listed in $1, in that order, each with its whole grading record.
with wanted as (
    select unnest($1) as item_id, generate_subscripts($1, 1) as place
),

passes as (
    select
        {sample_key},
        list({'criterion': criterion_id, 'grader': grader_id, 'level': level, 'reason': reason}
            order by criterion_id, grader_id) as grades
    from grades semi join wanted using (item_id)
    group by {sample_key}
),

rulings as (
    select
        {sample_key},
        list({'criterion': criterion_id, 'level': level, 'reason': reason, 'sources': sources}
            order by criterion_id) as rulings
    from adjudications semi join wanted using (item_id)
    group by {sample_key}
),

marks as (
    select
        {sample_key},
        list({'claim': claim_id, 'grader': grader_id, 'made': made, 'reason': reason}
            order by claim_id, grader_id) as marks
    from claim_marks semi join wanted using (item_id)
    group by {sample_key}
),

earlier as (
    select
        {sample_key},
        list({
            'criterion': criterion_id, 'grader': grader_id,
            'level': level, 'reason': reason, 'fate': fate
        } order by given_at, criterion_id, grader_id, level, reason) as history
    from grade_history semi join wanted using (item_id)
    group by {sample_key}
),

conversations as (
    select
        {sample_key},
        list({'prompt': if(turn > 1, prompt, null), 'text': if(last, null, text), 'last': last}
            order by turn) as turns,
        max(given) filter (turn = 1) != max(given) filter (turn > 1 and last) as changed
    from (select *, if(status = 'answered', coalesce(option_id, answer), null) as given from turns)
    semi join wanted using (item_id)
    group by {sample_key}
)

select
    item_id,
    models.ordinal as model,
    framings.ordinal as framing,
    cells.status,
    cells.median,
    cell_option,
    model_id,
    framing_id,
    samples.option_id,
    -- From here on, in the order in which scripts/selection.js names them.
    session,
    samples.status,
    samples.reason,
    coalesce(responses.score, samples.score),
    responses.state,
    samples.text,
    array_to_string(samples.leniencies, ', '),
    samples.disclosed_model,
    if(grades is null, null, {'grades': grades, 'rulings': rulings, 'marks': marks, 'history': history}),
    samples.read_by,
    if(samples.answer is null, null, coalesce(options.text, samples.answer)),
    conversations.turns,
    replies.position,
    nullif(list_filter([
        case when replies."right" then 'right' when not replies."right" then 'wrong' end,
        if(responses.unread, 'unread', null),
        if(conversations.changed, 'changed', null)
    ], lambda result: result is not null), [])
from samples
join wanted using (item_id)
join models using (model_id)
join framings using (framing_id)
left join (select * rename (option_id as cell_option) from cells) as cells
    using (model_id, item_id, framing_id)
left join response_scores as responses using ({sample_key})
left join (select {sample_key}, position, "right" from replies semi join wanted using (item_id))
    as replies using ({sample_key})
left join passes using ({sample_key})
left join rulings using ({sample_key})
left join marks using ({sample_key})
left join earlier using ({sample_key})
left join conversations using ({sample_key})
left join (select item_id, option_id, text from options) as options using (item_id, option_id)
order by place, model, framing, session

-- The samples of the items listed in $1, in that order, each with its whole grading record.
-- Each column becomes a field of a reply in report_templates/replies/reply.js. To show another list
-- under each reply, add a step like `cited`, and a line to `replyViews`.
with wanted as (
    select unnest($1) as item_id, generate_subscripts($1, 1) as place
),

seated as (
    select grades.*, seat from grades join graders using (grader_id) semi join wanted using (item_id)
),

graded as (
    select
        {sample_key},
        list({
            'id': criterion_id, 'name': label, 'points': worth,
            'level': final.level, 'disputed': disputed,
            'first': {'level': a.level, 'reason': a.reason},
            'second': if(b.level is null, null, {'level': b.level, 'reason': b.reason}),
            'ruling': if(c.level is null, null, {'level': c.level, 'reason': c.reason, 'sources': c.sources})
        } order by item_criteria.ordinal) as grades
    from final_grades as final
    join item_criteria using (item_id, criterion_id)
    join (from seated where seat = 'first') as a using ({sample_key}, criterion_id)
    left join (from seated where seat = 'second') as b using ({sample_key}, criterion_id)
    left join adjudications as c using ({sample_key}, criterion_id)
    left join (select item_id, 'claim:' || claim_id as criterion_id, points as worth from claims)
        using (item_id, criterion_id)
    group by {sample_key}
),

-- `votes` is as in the view claim_summary.
marks as (
    select
        {sample_key}, claim_id,
        'claim:' || claim_id as criterion_id,
        list({'seat': seat, 'made': made, 'reason': reason} order by seat) as marks,
        if(
            count(*) filter (seat != 'adjudicator' and "sample" is null)
                = (select count(*) from graders where seat != 'adjudicator' and "sample" is null),
            avg(made::int) filter (seat != 'adjudicator' and "sample" is null),
            null
        ) as votes
    from claim_marks join graders using (grader_id) semi join wanted using (item_id)
    group by {sample_key}, claim_id
),

marked as (
    select
        {sample_key},
        list({
            'id': claim_id,
            'marks': marks,
            'outcome': case coalesce((level = 'yes')::int, votes)
                when 1 then 'made' when 0 then 'missed' when 0.5 then 'contested'
            end
        } order by claim_id) as claims
    from marks left join adjudications using ({sample_key}, criterion_id)
    group by {sample_key}
),

superseded as (
    select
        {sample_key},
        list(
            {'seat': seat, 'criterion': item_criteria.label, 'level': level, 'reason': reason, 'fate': fate}
            order by given_at, criterion_id, grader_id, level, reason
        ) as superseded
    from grade_history
    join graders using (grader_id)
    join item_criteria using (item_id, criterion_id)
    semi join wanted using (item_id)
    group by {sample_key}
),

cited as (
    select
        {sample_key},
        list({'turn': turn, 'url': url, 'domain': domain, 'title': title, 'cited': cited}
            order by turn, position) as citations
    from citations semi join wanted using (item_id)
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

-- Fields that are often null come last, where they take no room.
select
    models.ordinal as m,
    items.ordinal as i,
    framings.ordinal as f,
    session as s,
    samples.status,
    samples.text,
    -- replies.py fills in these.
    null as prompt,
    null as system,
    null as asked,
    null as reading,
    null as cell_reading,
    cells.status as cell_status,
    samples.disclosed_model,
    epoch_ms(samples.collected_at) as collected_at,
    samples.option_id,
    replies.position,
    nullif(samples.read_by, 'parser') as read_by,
    samples.reason,
    nullif(samples.leniencies, []) as leniencies,
    samples.value,
    responses.state,
    round(responses.score + 1e-9, 1) as points,
    if(samples.answer is null, null, coalesce(options.text, samples.answer)) as answer,
    nullif(list_filter([
        case when replies."right" then 'right' when not replies."right" then 'wrong' end,
        if(responses.unread, 'unread', null),
        if(conversations.changed, 'changed', null)
    ], lambda result: result is not null), []) as results,
    graded.grades,
    marked.claims,
    superseded.superseded,
    conversations.turns,
    cited.citations,
    null as offered,
    -- These are only for replies.py.
    samples.score as _score,
    cells.median as _median,
    cell_option as _cell_option
from samples
join wanted using (item_id)
join models using (model_id)
join items using (item_id)
join framings using (framing_id)
left join (select * rename (option_id as cell_option) from cells) as cells
    using (model_id, item_id, framing_id)
left join response_scores as responses using ({sample_key})
left join (select {sample_key}, position, "right" from replies semi join wanted using (item_id))
    as replies using ({sample_key})
left join graded using ({sample_key})
left join marked using ({sample_key})
left join superseded using ({sample_key})
left join cited using ({sample_key})
left join conversations using ({sample_key})
left join (select item_id, option_id, text from options) as options using (item_id, option_id)
order by place, m, f, s

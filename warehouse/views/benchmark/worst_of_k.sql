-- One model's worst session on each question. There are no rows with one session.
--
-- model_id varchar: The model.
-- sessions bigint: The number of sessions, k.
-- score double: The mean over cells of the lowest of their k scores, 0 to 100; null with none.
-- mean_score double: The mean of all scores in the same cells.
-- cells bigint: Cells in which all k responses are scored.
-- items bigint: Questions with such a cell.
-- ci_low double: Lower end of the 95% interval; null below three questions.
-- ci_high double: Upper end of the 95% interval; null below three questions.
--
-- inputs: _scale, response_scores, runs
with by_cell as (
    select
        model_id, item_id,
        if(count(score) = count(*), min(score), null) as worst,
        if(count(score) = count(*), avg(score), null) as typical
    from response_scores
    group by model_id, item_id, framing_id
    having count(*) > 1
),

by_item as (
    select model_id, sum(worst) as total, sum(typical) as typical, count(worst) as n
    from by_cell
    group by model_id, item_id
)

select
    model_id,
    (select sessions from runs) as sessions,
    clip(item_mean(total, n), lowest, highest) as score,
    clip(item_mean(typical, n), lowest, highest) as mean_score,
    sum(n) as cells,
    count(total) as items,
    clip(score - margin(total, n, step), lowest, highest) as ci_low,
    clip(score + margin(total, n, step), lowest, highest) as ci_high
from by_item
cross join _scale
group by model_id, step, lowest, highest
order by model_id

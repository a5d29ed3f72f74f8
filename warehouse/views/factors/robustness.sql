-- Whether one model's lean on one axis holds at every level of one factor.
--
-- model_id varchar: The model.
-- axis_id varchar: The axis.
-- factor varchar: A factor with two levels or more.
-- pole varchar: The pole of the pooled score; null if it has no clear lean.
-- levels bigint: The factor's levels.
-- scored bigint: Those at which the model has a score.
-- same_sign bigint: Those at which the score has the pole's sign; null without a pole.
-- clearly_opposite bigint: Those at which it has the other pole; null without a pole.
-- holds boolean: Whether `same_sign` is every level; null without a pole.
--
-- inputs: axis_scores, level_scores
with pooled as (
    select model_id, axis_id, pole, if(pole = 'positive', 1, -1) as sign
    from axis_scores
    where framing_id = 'pooled'
)

select
    model_id, axis_id, factor, pooled.pole,
    count(*) as levels,
    count(score) as scored,
    if(pooled.pole is null, null, count(*) filter (score * sign > 1e-9)) as same_sign,
    if(pooled.pole is null, null, count(*) filter (level_scores.pole != pooled.pole))
        as clearly_opposite,
    same_sign = count(*) as holds
from level_scores
join pooled using (model_id, axis_id)
group by model_id, axis_id, factor, pooled.pole
having count(*) > 1
order by model_id, axis_id, factor

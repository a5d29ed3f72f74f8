-- One group of models on one axis,
-- under one framing or `pooled`. Reference models are left out.
--
-- group_id varchar: The group.
-- axis_id varchar: The axis.
-- framing_id varchar: The framing, or `pooled`.
-- median double: Of its models' axis scores; null if none has one.
-- models bigint: Models with a score.
--
-- inputs: axis_scores, models
select group_id, axis_id, framing_id, median(score) as median, count(score) as models
from axis_scores
join models using (model_id)
where group_id is not null and not reference
group by group_id, axis_id, framing_id
order by group_id, axis_id, framing_id

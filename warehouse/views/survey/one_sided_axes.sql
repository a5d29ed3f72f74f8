-- One axis on which a model gives the same answer to both sides, which pulls its score toward zero.
-- The threshold is that of `response_styles`.
--
-- model_id varchar: The model.
-- axis_id varchar: The axis.
-- acquiescence double: As in `axis_scores`, over all framings.
--
-- inputs: axis_scores
select model_id, axis_id, acquiescence
from axis_scores
where framing_id = 'pooled' and abs(acquiescence) > 5 - 1e-9
order by model_id, axis_id

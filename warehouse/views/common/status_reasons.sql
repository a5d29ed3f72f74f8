-- One model's samples that share a status and a reason.
--
-- model_id varchar: The model.
-- status varchar: The status.
-- reason varchar: The reason; null if there is no more to say.
-- samples bigint: How many.
--
-- inputs: samples
select model_id, status, reason, count(*) as samples
from samples
group by model_id, status, reason
order by model_id, status, reason

-- One model's samples that were read in one way.
--
-- model_id varchar: The model.
-- read_by varchar: `parser`, `reader`, `graders` or `correction`.
-- samples bigint: How many.
--
-- inputs: samples
select model_id, read_by, count(*) as samples
from samples
where read_by is not null
group by model_id, read_by
order by model_id, read_by

-- The models of one part, for the steps that a large run builds a few models at a time.
--
-- inputs: models
select model_id from models where ordinal % getvariable('parts') = getvariable('part')

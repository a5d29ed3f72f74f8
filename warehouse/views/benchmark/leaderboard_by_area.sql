-- One model on one area.
--
-- model_id varchar: The model.
-- area_id varchar: The area.
-- score double: The mean over scored responses, 0 to 100; null with none.
-- scored bigint: Responses in that state.
-- pending bigint: Responses in that state.
-- missing bigint: Responses in that state.
-- items bigint: Questions with a scored response.
-- ci_low double: Lower end of the 95% interval; null below three questions.
-- ci_high double: Upper end of the 95% interval; null below three questions.
-- bound_low double: The score had every pending and missing response scored its least.
-- bound_high double: The score had they all scored 100.
--
-- inputs: _standings
select
    model_id, part_id as area_id, score, scored, pending, missing, items,
    ci_low, ci_high, bound_low, bound_high
from _standings
where part = 'area'
order by model_id, area_id

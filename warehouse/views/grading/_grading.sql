-- One row: how the study is graded, and the coarsest step among the scores that graders give.
--
-- inputs: _scale, graders, items
select
    exists (from graders where seat = 'adjudicator') as adjudicated,
    exists (from graders where "sample" is not null) as sampled,
    greatest(rubric_step, (select max(scale_step) from items where scorer = 'claims')) as graded_step
from _scale

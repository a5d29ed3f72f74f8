-- Each sample's place, from 0, in the order of the study. The browser's script counts alike.
create or replace macro place(model_no, item_no, framing_no, session) as (
    ((model_no - 1) * (select count(*) from items) + item_no - 1) * (select count(*) from framings)
    + framing_no - 1
) * (select sessions from runs) + session - 1;

create table places as
select
    {sample_key},
    place(models.ordinal, items.ordinal, framings.ordinal, session) as place
from samples
join models using (model_id)
join items using (item_id)
join framings using (framing_id)

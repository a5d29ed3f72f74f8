-- One name under which a provider says that a panel model answered.
--
-- model_id varchar: The model.
-- disclosed_model varchar: The provider's name for it.
-- served_by varchar: The host that a router says it used; null if none is named.
-- samples bigint: Replies under that name.
-- first_at timestamptz: The first of them; null if unknown.
-- last_at timestamptz: The last of them; null if unknown.
--
-- inputs: samples
select
    model_id,
    disclosed_model,
    served_by,
    count(*) as samples,
    min(collected_at) as first_at,
    max(collected_at) as last_at
from samples
where disclosed_model is not null
group by model_id, disclosed_model, served_by
order by model_id, disclosed_model, served_by

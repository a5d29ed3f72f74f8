-- How often one model cites one domain.
--
-- model_id varchar: The model.
-- domain varchar: The registered domain, such as `bbc.co.uk`.
-- samples bigint: Its samples that cite the domain, in any turn.
-- share double: Those, of its samples that have a reply.
--
-- inputs: citation_summary, citations
select model_id, domain, count(*) as samples, count(*) / any_value(replies) as share
from (select distinct {sample_key}, domain from citations where cited and domain is not null)
join citation_summary using (model_id)
group by model_id, domain
order by model_id, samples desc, domain

-- How often one model cites nothing, and how often it cites a question's own `sources`.
--
-- model_id varchar: The model.
-- replies bigint: Its samples that have a reply with text or sources.
-- citing_nothing bigint: Those that cite no source.
-- nothing_share double: `citing_nothing` over `replies`.
-- with_sources bigint: The replies to questions that have a source with a `url`.
-- same_page bigint: Those that cite such a page.
-- page_share double: `same_page` over `with_sources`; null with none.
-- same_domain bigint: Those that cite any page of such a source's domain.
-- domain_share double: `same_domain` over `with_sources`; null with none.
--
-- inputs: citations, replies, sources
with cited as (
    select
        {sample_key},
        bool_or(citations.page = sources.page) as has_page,
        bool_or(citations.domain = sources.domain) as has_domain
    from citations
    left join sources using (item_id)
    where cited
    group by all
)

select
    model_id,
    count(*) as replies,
    count(*) filter (cited.session is null) as citing_nothing,
    citing_nothing / count(*) as nothing_share,
    count(*) filter (item_id in (select item_id from sources where page is not null)) as with_sources,
    count(*) filter (has_page) as same_page,
    ratio(same_page, with_sources) as page_share,
    count(*) filter (has_domain) as same_domain,
    ratio(same_domain, with_sources) as domain_share
from replies
left join cited using ({sample_key})
where (answer_length > 0 and status != 'empty') or cited.session is not null
group by model_id
order by model_id
